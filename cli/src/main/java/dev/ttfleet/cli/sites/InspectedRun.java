package dev.ttfleet.cli.sites;

import dev.ttfleet.agent.jit.InspectorList;
import dev.ttfleet.agent.jit.JitCache;
import dev.ttfleet.agent.jit.KernelElf;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.discover.InspectedKernels;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a sweep would take from its first run, for a run that the user made. */
record InspectedRun(Path list, List<Compiled.Kernel> listed, List<Compiled.Image> images, Predicate<String> inTree) {
    /** Knows nothing if there is no list. The images are those that the run's JIT cache still has. */
    static InspectedRun read(Path list, Function<String, Optional<byte[]>> files) {
        var known = new HashMap<String, Boolean>();
        Predicate<String> inTree =
                path -> known.computeIfAbsent(path, it -> files.apply(it).isPresent());
        var listed = new ArrayList<Compiled.Kernel>();
        var images = new ArrayList<Compiled.Image>();
        try {
            for (InspectorList.Entry entry :
                    Files.isRegularFile(list) ? InspectorList.read(list) : List.<InspectorList.Entry>of()) {
                Path variant = Path.of(entry.path());
                boolean kept = variant.isAbsolute() && Files.isDirectory(variant) && Files.isReadable(variant);
                List<KernelElf> elfs = kept ? JitCache.elfs(entry.name(), List.of(variant)) : List.of();
                listed.add(new Compiled.Kernel(
                        entry.name(),
                        fromRoot(entry.source(), inTree),
                        elfs.stream().map(KernelElf::processor).toList()));
                for (KernelElf elf : elfs) {
                    images.add(elf.image(Path.of("").toAbsolutePath(), source -> fromRoot(source.toString(), inTree)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new InspectedRun(list, listed, images, inTree);
    }

    List<Kernel> actors() {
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
}
