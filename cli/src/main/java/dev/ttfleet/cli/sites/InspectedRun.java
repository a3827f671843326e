package dev.ttfleet.cli.sites;

import dev.ttfleet.agent.verdict.InspectorList;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.discover.InspectedKernels;
import dev.ttfleet.coordinator.sweep.sites.Kernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The actors that a sweep would take from an Inspector's list, for a list that the user's own run left. */
final class InspectedRun {
    private InspectedRun() {}

    static List<Kernel> kernels(Path list, Function<String, Optional<byte[]>> files) {
        Predicate<String> inTree = path -> files.apply(path).isPresent();
        var listed = new ArrayList<Compiled.Kernel>();
        try {
            for (InspectorList.Entry entry : InspectorList.read(list)) {
                listed.add(new Compiled.Kernel(entry.name(), fromRoot(entry.source(), inTree), processors(entry)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Kernel> actors = InspectedKernels.actors(listed, inTree);
        if (actors.isEmpty()) {
            throw new BadInputException(
                    list
                            + " names no kernel of this source whose role is known; list sweep.actors, or name the kernel files");
        }
        return actors;
    }

    /** The run may have been in another checkout, so this takes the longest ending of the path that is a file here. */
    private static String fromRoot(String source, Predicate<String> inTree) {
        Path path = Path.of(source).normalize();
        return IntStream.range(0, path.getNameCount())
                .mapToObj(from -> path.subpath(from, path.getNameCount()).toString())
                .filter(it -> !it.isEmpty() && !it.startsWith("..") && inTree.test(it))
                .findFirst()
                .orElse(source);
    }

    private static List<String> processors(InspectorList.Entry entry) throws IOException {
        Path variant = Path.of(entry.path());
        return variant.isAbsolute() && Files.isDirectory(variant) && Files.isReadable(variant)
                ? Folders.children(variant).stream()
                        .map(it -> String.valueOf(it.getFileName()))
                        .filter(it -> it.matches("[a-z]+risc\\d?"))
                        .toList()
                : List.of();
    }
}
