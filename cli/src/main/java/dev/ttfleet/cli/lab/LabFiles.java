package dev.ttfleet.cli.lab;

import dev.ttfleet.common.text.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** The lab's scripts and sources, which ship as resources beside this class, and their way onto the disk. */
final class LabFiles {
    private LabFiles() {}

    static String resource(String name) {
        return Resource.text(LabFiles.class, name);
    }

    /** Makes missing folders. A file that starts with {@code #!} becomes executable. */
    static void write(Path file, String text) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, text);
        if (text.startsWith("#!")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }
}
