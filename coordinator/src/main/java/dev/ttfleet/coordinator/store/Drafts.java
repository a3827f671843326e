package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Files that are still arriving. Each lies in the folder that it is meant for, so that it can be moved into place. */
public final class Drafts {
    private static final String PREFIX = "draft-";

    private Drafts() {}

    /** A name that is free. Backups pass over it. */
    public static Path newFile(Path folder) throws IOException {
        return Files.createDirectories(folder).resolve(PREFIX + UUID.randomUUID() + ".tmp");
    }

    /** Deletes those that a killed coordinator left. */
    public static void clear(Path folder) throws IOException {
        for (Path child : Folders.children(folder)) {
            if (String.valueOf(child.getFileName()).startsWith(PREFIX)
                    && child.toString().endsWith(".tmp")) {
                Files.delete(child);
            }
        }
    }
}
