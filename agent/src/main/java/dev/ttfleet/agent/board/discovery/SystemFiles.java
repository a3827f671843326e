package dev.ttfleet.agent.board.discovery;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads files and folders of /sys and /proc, which come and go, so that an absent one is no error. */
public final class SystemFiles {
    private static final int MAX_BYTES = 1 << 20;

    private SystemFiles() {}

    /** In no order; none if the folder cannot be read. */
    public static List<String> names(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Arrays.asList(names);
    }

    /** Without the white space around it; empty if that leaves nothing, or the file cannot be read. */
    public static Optional<String> text(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return Optional.of(new String(in.readNBytes(MAX_BYTES), StandardCharsets.ISO_8859_1).strip())
                    .filter(it -> !it.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
