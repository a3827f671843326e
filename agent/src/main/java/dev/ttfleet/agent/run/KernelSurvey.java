package dev.ttfleet.agent.run;

import dev.ttfleet.agent.verdict.InspectorList;
import dev.ttfleet.agent.verdict.JitCaches;
import dev.ttfleet.agent.verdict.LlkBuilds;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a unit's {@link Capture} asks to know of the compiled kernels. */
final class KernelSurvey {
    private final Unit unit;
    private final Workspace workspace;
    private final Shell shell;
    private final List<Path> lists;
    /** A file's time comes from a clock that can lag by a tick of the kernel's timer. */
    private final Instant began = Instant.now().minusMillis(10);

    KernelSurvey(Unit unit, Workspace workspace, Shell shell) {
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

    /** Removes an earlier unit's list of kernels, which would pass for this one's. */
    void begin() throws IOException {
        for (Path list : wanted() ? lists : List.<Path>of()) {
            if (list.toFile().exists()
                    && list.toRealPath().startsWith(workspace.root().getParent())) {
                Files.delete(list);
            }
        }
    }

    Compiled finish(JitCaches caches, @Nullable String cacheLine) throws IOException {
        Path cache = shell.folder()
                .resolve(shell.variable("TT_METAL_CACHE").orElseThrow())
                .normalize();
        Path list = wanted()
                ? lists.stream().filter(it -> it.toFile().isFile()).findFirst().orElse(null)
                : null;
        // With no sign that this unit used the cache, what it holds is an earlier test's, and proves nothing.
        if (!wanted()
                || (list == null
                        && !(cache.toFile().exists() && (cacheLine != null || caches.compiledSince(cache, began))))) {
            return new Compiled(cacheLine, unit.trial().capture().binaries() ? llkBinaries() : List.of(), List.of());
        }
        Compiled found = caches.read(
                cache,
                list == null ? List.of() : InspectorList.read(list),
                unit.trial().capture(),
                this::inTree);
        return new Compiled(cacheLine, found.binaries(), found.kernels());
    }

    /** The harness in tt-metal builds under {@code RUNNER_TEMP}, and the stand-alone one always under /tmp. */
    private List<Compiled.Binary> llkBinaries() {
        return Stream.of(shell.variable("RUNNER_TEMP").orElseThrow(), "/tmp")
                .map(it -> LlkBuilds.read(shell.folder().resolve(it), began))
                .filter(it -> !it.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Looks where tt-metal does: the working folder, then its root. */
    private String inTree(String source) {
        Path file = Stream.concat(Stream.of(shell.folder()), workspace.metal().stream())
                .map(base -> base.resolve(source).normalize())
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(null);
        var roots = new ArrayList<>(List.of(workspace.root(), workspace.buildRoot()));
        Optional.ofNullable(unit.tree().source().hostPath()).ifPresent(it -> roots.add(Path.of(it.path())));
        for (Path root : roots) {
            if (file != null && file.startsWith(root)) {
                return root.relativize(file).toString();
            }
        }
        return source;
    }
}
