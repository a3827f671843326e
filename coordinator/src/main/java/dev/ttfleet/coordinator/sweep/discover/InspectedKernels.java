package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the Inspector's list of the kernels that ran into actors. */
public final class InspectedKernels {
    private static final List<ActorRole> COMPUTE = List.of(ActorRole.UNPACK, ActorRole.MATH, ActorRole.PACK);

    private InspectedKernels() {}

    /**
     * In the order of their roles. An actor is named after its role, and also after its file where a role has several.
     *
     * @param inTree whether the source has a file; a generated kernel cannot be hooked
     */
    public static List<Kernel> actors(List<Compiled.Kernel> listed, Predicate<String> inTree) {
        var files = new EnumMap<ActorRole, Set<String>>(ActorRole.class);
        for (Compiled.Kernel kernel : listed) {
            String path = kernel.source();
            boolean plain = Stream.of(path.split("/", -1)).noneMatch(part -> part.isEmpty() || part.equals(".."));
            if (plain && !dispatches(kernel) && inTree.test(path)) {
                roles(kernel)
                        .forEach(role -> files.computeIfAbsent(role, it -> new TreeSet<>())
                                .add(path));
            }
        }
        var actors = new ArrayList<Kernel>();
        var names = new HashSet<String>();
        files.forEach((role, paths) -> paths.forEach(path -> {
            String plain = Json.word(role) + (paths.size() == 1 ? "" : "-" + stem(path));
            String name = plain;
            for (int number = 2; !names.add(name); number++) {
                name = plain + "-" + number;
            }
            actors.add(new Kernel(name, role, path));
        }));
        return actors;
    }

    /** Whether it is fast dispatch's own, and no part of the test. */
    static boolean dispatches(Compiled.Kernel kernel) {
        return kernel.source().contains("tt_metal/impl/dispatch/");
    }

    private static List<ActorRole> roles(Compiled.Kernel kernel) {
        List<String> processors = kernel.processors();
        if (processors.stream().anyMatch(it -> it.startsWith("trisc"))
                || (processors.isEmpty() && kernel.source().contains("compute"))) {
            return COMPUTE;
        }
        // A factory can swap the two data-movement processors, so a file's name says more about its role.
        List<ActorRole> movers = List.of(ActorRole.READER, ActorRole.WRITER);
        List<ActorRole> named = movers.stream()
                .filter(it -> stem(kernel.source()).contains(Json.word(it)))
                .toList();
        List<ActorRole> placed = movers.stream()
                .filter(it -> processors.contains(it.usualProcessor()))
                .toList();
        return processors.isEmpty() || (named.size() == 1 && placed.size() == 1) ? named : placed;
    }

    private static String stem(String path) {
        return NamedDelay.safe(path.substring(path.lastIndexOf('/') + 1)
                .replaceFirst("\\.[^.]*$", "")
                .toLowerCase(Locale.ROOT));
    }
}
