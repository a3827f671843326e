package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.inject.cpp.Vocabulary;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Scans kernels for sites. The same files and options always give the same answer. */
public final class SiteFinder {
    private SiteFinder() {}

    /**
     * Scans all of a job's actors, reading each file once.
     *
     * @param images what a first run compiled, from which the headers are known; none if there was no such run
     * @return one entry for each kernel, in the same order
     * @throws BadInputException if a kernel is absent or has no entry for its role, if an added line holds no statement
     *     that its actor reaches, or if a {@code keep} pattern matches no site
     */
    public static List<ActorSites> scan(
            List<Kernel> kernels, SiteOptions options, List<Compiled.Image> images, SourceFiles files) {
        return scan(kernels, options, images, files, false);
    }

    /** As {@link #scan}, before a first run. A pattern or a line that matches nothing passes while a header may yet turn up. */
    public static List<ActorSites> preview(List<Kernel> kernels, SiteOptions options, SourceFiles files) {
        return scan(kernels, options, List.of(), files, true);
    }

    private static List<ActorSites> scan(
            List<Kernel> kernels,
            SiteOptions options,
            List<Compiled.Image> images,
            SourceFiles files,
            boolean preview) {
        var tree = new SourceTree(files, options.includeDirs());
        var vocabulary = new Vocabulary(options.vocabulary());
        List<ActorScan> scans = kernels.stream()
                .map(kernel -> placed(kernel, kernels))
                .map(kernel -> scan(kernel, tree, vocabulary, CompilerInput.of(kernel, images), options.placements()))
                .toList();
        boolean last = !preview || scans.stream().noneMatch(ActorScan::missedHeaders);
        options.add().forEach(line -> add(line, scans, last));
        for (String pattern : options.keep()) {
            if (last
                    && scans.stream()
                            .noneMatch(
                                    scan -> scan.sites().stream().anyMatch(it -> matches(pattern, scan, it.name())))) {
                throw new BadInputException(
                        "sweep.sites.keep: " + pattern + " matches no site; without it, ttfleet sites lists them all");
            }
        }
        return scans.stream()
                .map(scan -> scan.result(name -> options.drop().stream().noneMatch(it -> matches(it, scan, name))
                        && (options.keep().isEmpty()
                                || options.keep().stream().anyMatch(it -> matches(it, scan, name)))))
                .toList();
    }

    /** Only the processor can tell a reader from a writer that is built from the same file. */
    private static Kernel placed(Kernel kernel, List<Kernel> all) {
        boolean shared = all.stream()
                .anyMatch(it -> it.file().equals(kernel.file()) && !it.role().compute() && it.role() != kernel.role());
        return shared && !kernel.role().compute() && kernel.processor() == null
                ? new Kernel(
                        kernel.actor(),
                        kernel.role(),
                        kernel.file(),
                        kernel.role().usualProcessor())
                : kernel;
    }

    private static ActorScan scan(
            Kernel kernel, SourceTree tree, Vocabulary vocabulary, CompilerInput input, List<Placement> placements) {
        String where = "the kernel of actor " + kernel.actor() + ", " + kernel.file() + ", ";
        SourceTree.File source = tree.file(kernel.file())
                .orElseThrow(() -> new BadInputException(where + "is not in the tree; give its path from the root"));
        try {
            var program = new Program(kernel, source, false, tree, vocabulary, input);
            if (program.entries().isEmpty() && kernel.role().compute()) {
                program = new Program(kernel, source, true, tree, vocabulary, input);
            }
            if (program.entries().isEmpty()) {
                throw new BadInputException(where + "has no entry for " + Json.word(kernel.role())
                        + ": it defines none of kernel_main(), MAIN and, for a thread of a tt-llk test, run_kernel()");
            }
            return new ActorScan(program, placements);
        } catch (StackOverflowError e) {
            throw new BadInputException(where + "nests too deeply to be scanned; use hooks: manual");
        }
    }

    private static void add(SiteOptions.Line line, List<ActorScan> scans, boolean required) {
        boolean found = false;
        for (ActorScan scan : scans) {
            if (line.actor() == null
                    || line.actor().equalsIgnoreCase(scan.kernel().actor())) {
                found |= scan.add(line.file(), line.line());
            }
        }
        if (required && !found) {
            throw new BadInputException(
                    "sweep.sites.add: " + line.file() + ":" + line.line() + " holds no statement that "
                            + (line.actor() == null ? "an actor" : "an actor called " + line.actor())
                            + " runs; check the line, and that include_dirs leads to the file");
        }
    }

    /** A pattern matches whole parts, next to each other, of {@code ACTOR:FILE:FUNCTION:CALL:OCCURRENCE}. */
    private static boolean matches(String pattern, ActorScan scan, String site) {
        String text = ":" + scan.kernel().actor() + ":" + site + ":";
        return FilenameUtils.wildcardMatch(text, "*:" + pattern + ":*", IOCase.INSENSITIVE);
    }
}
