package dev.ttfleet.coordinator.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The room that is kept for the database. Agents keep their logs and artefacts until there is more. */
public record DiskReserve(long bytes) {
    public static final DiskReserve USUAL = new DiskReserve(256L << 20);

    /** Throws unless so many bytes more can go into a folder, which need not exist yet. */
    public void requireRoom(Path folder, long more) throws FullException {
        Path existing = Files.isDirectory(folder)
                ? folder
                : Objects.requireNonNull(folder.toAbsolutePath().getParent());
        if (existing.toFile().getUsableSpace() - more < bytes) {
            throw new FullException();
        }
    }

    /** There is no room now. */
    public static final class FullException extends IOException {
        private static final long serialVersionUID = 1L;

        FullException() {
            super("the coordinator's disk is nearly full, and what is left is kept for results");
        }
    }
}
