package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.process.HostEnvironment;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies files without copying their blocks, where the file system can. */
final class Reflinks {
    private static final Duration LIMIT = Duration.ofMinutes(30);
    private static final String CLONE =
            "xargs -0 -r -a \"$LIST\" cp --reflink=always --preserve=mode,timestamps --parents -t \"$VIEW\" --";

    private final Processes processes;
    private volatile boolean reflinks = true;

    Reflinks(Processes processes) {
        this.processes = processes;
    }

    /** Fills an empty view with the shared files, and the folders above them. Returns false, and leaves it empty, if it cannot. */
    boolean cloneShared(Manifest manifest, Path from, Path view) throws IOException {
        return reflinks && canClone(view) && cloneFiles(manifest, from, view);
    }

    private synchronized boolean canClone(Path view) throws IOException {
        reflinks = reflinks
                && shell(
                        "echo > probe && cp --reflink=always probe clone; s=$?; rm -f probe clone; exit $s",
                        view,
                        Map.of());
        return reflinks;
    }

    private boolean cloneFiles(Manifest manifest, Path from, Path view) throws IOException {
        Path list = view.resolveSibling(view.getFileName() + ".list");
        try (Writer out = Files.newBufferedWriter(list)) {
            manifest.read(entry -> out.write(entry.kind() == Manifest.Kind.SHARED ? entry.name() + "\0" : ""));
        }
        boolean cloned = shell(CLONE, from, Map.of("LIST", list.toString(), "VIEW", view.toString()));
        Files.delete(list);
        if (!cloned) {
            Folders.delete(view);
            Files.createDirectory(view);
        }
        return cloned;
    }

    private boolean shell(String script, Path folder, Map<String, String> variables) throws IOException {
        var environment = new HashMap<>(HostEnvironment.filter(System.getenv(), List.of()));
        environment.putAll(variables);
        return processes
                .run(Launch.shell(script, folder, environment), LIMIT, line -> {})
                .succeeded();
    }
}
