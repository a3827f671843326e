package dev.ttfleet.agent.run;

import dev.ttfleet.agent.jit.CodeHashes;
import dev.ttfleet.agent.jit.InspectorList;
import dev.ttfleet.agent.jit.JitCache;
import dev.ttfleet.agent.jit.KernelElf;
import dev.ttfleet.agent.jit.LlkBuilds;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a unit's {@link Capture} asks to know of the compiled kernels. */
final class KernelSurvey {
    private final Unit unit;
    private final Workspace workspace;
    private final UnitShell shell;
    private final List<Path> lists;
    /** A file's time comes from a clock that can lag by a tick of the kernel's timer. */
    private final Instant began = Instant.now().minusMillis(10);

    KernelSurvey(Unit unit, Workspace workspace, UnitShell shell) {
        this.unit = unit;
        this.workspace = workspace;
        this.shell = shell;
        // Older versions of tt-metal log under their root, and newer ones under the working folder.
        this.lists = Stream.concat(
                        Stream.of(shell.folder()
                                .resolve(shell.variable("TT_METAL_LOGS_PATH").orElse(""))),
                        workspace.metal().stream())
                .map(it -> it.resolve(InspectorList.FILE))
                .distinct()
                .toList();
    }

    private boolean wanted() {
        return unit.trial().capture().binaries() || unit.trial().capture().kernels();
    }

    /** Removes a list of kernels that came with the tree, which would pass for this unit's. */
    void begin() throws IOException {
        for (Path list : wanted() ? lists : List.<Path>of()) {
            if (list.toFile().exists()
                    && list.toRealPath().startsWith(workspace.root().getParent())) {
                Files.delete(list);
            }
        }
    }

    Compiled finish(CodeHashes hashes, @Nullable String cacheLine) throws IOException {
        if (!wanted()) {
            return new Compiled(cacheLine, List.of(), List.of(), List.of());
        }
        Capture capture = unit.trial().capture();
        var cache = new JitCache(shell.folder()
                .resolve(shell.variable("TT_METAL_CACHE").orElseThrow())
                .normalize());
        Optional<Path> list = lists.stream().filter(it -> it.toFile().isFile()).findFirst();
        // The cache is this test's own, so it also has the kernels that a later process or device took off the list.
        List<KernelElf> elfs = cache.all();
        boolean used = list.isPresent()
                || cacheLine != null
                || elfs.stream().anyMatch(it -> it.file().toFile().lastModified() >= began.toEpochMilli());
        // With no sign that this unit used the cache, what it holds proves nothing.
        elfs = used && !elfs.isEmpty() ? elfs : llkBuilds();
        var images = new ArrayList<Compiled.Image>();
        var kernels = new LinkedHashSet<Compiled.Kernel>();
        if (capture.kernels()) {
            var unlisted = new ArrayList<>(elfs);
            for (InspectorList.Entry entry :
                    list.isEmpty() ? List.<InspectorList.Entry>of() : InspectorList.read(list.get())) {
                List<KernelElf> own = cache.of(entry);
                unlisted.removeAll(own);
                kernels.add(new Compiled.Kernel(
                        entry.name(),
                        inTree(entry.source()),
                        own.stream()
                                .map(KernelElf::processor)
                                .distinct()
                                .sorted()
                                .toList()));
            }
            for (KernelElf elf : elfs) {
                Compiled.Image image = elf.image(
                        shell.folder(),
                        source -> (source.startsWith(workspace.root())
                                        ? workspace.root().relativize(source)
                                        : source)
                                .toString());
                images.add(image);
                if (unlisted.contains(elf)) {
                    kernels.add(new Compiled.Kernel(elf.kernel(), sourceOf(image), List.of(elf.processor())));
                }
            }
        }
        return new Compiled(
                cacheLine, capture.binaries() ? hashes.binaries(elfs) : List.of(), List.copyOf(kernels), images);
    }

    /** The kernel's own file among an image's sources, or else its bare name. */
    private static String sourceOf(Compiled.Image image) {
        return image.sources().keySet().stream()
                .filter(it -> it.matches("(?s)(.*/)?" + Pattern.quote(image.kernel()) + "\\.c(c|pp)"))
                .findFirst()
                .orElse(image.kernel());
    }

    /** The harness in tt-metal builds under {@code RUNNER_TEMP}, and the stand-alone one always under /tmp. */
    private List<KernelElf> llkBuilds() {
        return Stream.of(shell.variable("RUNNER_TEMP").orElseThrow(), "/tmp")
                .map(it -> LlkBuilds.read(shell.folder().resolve(it), began))
                .filter(it -> !it.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Looks where tt-metal does: the working folder, then its root. */
    private String inTree(String source) throws IOException {
        Path file = Stream.concat(Stream.of(shell.folder()), workspace.metal().stream())
                .map(base -> base.resolve(source).normalize())
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(null);
        var roots = new ArrayList<>(List.of(workspace.root(), workspace.buildRoot()));
        Optional.ofNullable(unit.tree().source().hostPath()).ifPresent(it -> roots.add(Path.of(it.path())));
        for (Path root : roots) {
            if (file != null && file.toRealPath().startsWith(root)) {
                return root.relativize(file.toRealPath()).toString();
            }
        }
        return source;
    }
}
