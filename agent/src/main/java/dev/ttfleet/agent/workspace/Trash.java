package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes folders away at once, and deletes them in the background. */
final class Trash {
    private static final Logger LOG = LoggerFactory.getLogger(Trash.class);

    private final Path folder;
    private final Executor background;

    Trash(Path folder, Executor background) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.background = background;
    }

    void put(Path path) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            try {
                Files.move(path, folder.resolve(UUID.randomUUID().toString()), StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException cannotMove) {
                Folders.delete(path);
            }
            background.execute(this::empty);
        }
    }

    /** For the background thread alone. */
    void empty() {
        try {
            for (Path path : Folders.children(folder)) {
                try {
                    Folders.delete(path);
                } catch (IOException e) {
                    LOG.warn("Cannot delete {}; did a container leave files of another user? {}", path, e.toString());
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot read {}: {}", folder, e.toString());
        }
    }
}
