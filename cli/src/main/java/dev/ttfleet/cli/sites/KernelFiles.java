package dev.ttfleet.cli.sites;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kernels that are named on the command line, as {@code FILE} or {@code ROLE=FILE}. */
public final class KernelFiles {
    private static final Pattern WITH_ROLE = Pattern.compile("(?is)(unpack|math|pack|reader|writer|compute)=(.+)");

    private record Named(String role, Path file) {}

    private KernelFiles() {}

    /** Paths start at the tree's root. With none given, that is the current folder or the nearest above that holds them. */
    public static Scan scan(List<String> arguments, List<Path> includeDirs, @Nullable Path tree) {
        Path base = (tree == null ? Path.of("") : tree).toAbsolutePath().normalize();
        List<Named> named =
                arguments.stream().map(it -> named(it, base)).distinct().toList();
        List<Path> folders =
                includeDirs.stream().map(it -> base.resolve(it).normalize()).toList();
        Path root = base;
        for (Path path :
                Stream.concat(named.stream().map(Named::file), folders.stream()).toList()) {
            if (tree != null && !path.startsWith(root)) {
                throw new BadInputException(path + " is outside the tree " + root);
            }
            while (!path.startsWith(root)) {
                root = Objects.requireNonNull(root.getParent());
            }
        }
        Function<String, Optional<byte[]>> files = Scan.filesIn(root);
        var inside = new ArrayList<String>();
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) {
                throw new BadInputException("-I must name a folder, and " + folder + " is none");
            }
            inside.add(root.relativize(folder).toString());
        }
        return Scan.of(kernels(named, root), SiteOptions.including(inside), files);
    }

    private static Named named(String argument, Path base) {
        Matcher parts = WITH_ROLE.matcher(argument);
        boolean hasRole = parts.matches();
        Path file = base.resolve(hasRole ? parts.group(2) : argument).normalize();
        String name = (hasRole ? parts.group(1) : String.valueOf(file.getFileName())).toLowerCase(Locale.ROOT);
        String guess = name.contains("reader") ? "reader" : name.contains("writer") ? "writer" : "compute";
        return new Named(hasRole ? name : guess, file);
    }

    private static List<Kernel> kernels(List<Named> named, Path root) {
        var kernels = new ArrayList<Kernel>();
        for (ActorRole role : ActorRole.values()) {
            String word = Json.word(role);
            List<Named> mine = named.stream()
                    .filter(it -> it.role().equals(word)
                            || (role.compute() && it.role().equals("compute")))
                    .toList();
            for (int i = 0; i < mine.size(); i++) {
                kernels.add(new Kernel(
                        i == 0 ? word : word + (i + 1),
                        role,
                        root.relativize(mine.get(i).file()).toString()));
            }
        }
        return kernels;
    }
}
