package dev.ttfleet.cli.client;

import dev.ttfleet.cli.shell.UserFiles;
import java.io.IOException;
import java.nio.file.Path;

/** A job file as the user saved it. The coordinator reads it. */
public final class JobFile {
    private final String name;
    private final Path folder;
    private final byte[] content;

    /**
     * Takes a job that need not be on the disk.
     *
     * @param name what errors call it
     * @param folder where its relative repository paths start
     */
    public JobFile(String name, Path folder, byte[] content) {
        this.name = name;
        this.folder = folder.toAbsolutePath().normalize();
        this.content = content.clone();
    }

    /** Reads a file, or standard input for "-". */
    public static JobFile read(Path file) throws IOException {
        if (file.toString().equals("-")) {
            return new JobFile("standard input", Path.of(""), UserFiles.read(System.in, "standard input"));
        }
        return new JobFile(file.toString(), file.resolveSibling(""), UserFiles.read(file, "job file"));
    }

    public String name() {
        return name;
    }

    public Path folder() {
        return folder;
    }

    public byte[] content() {
        return content.clone();
    }
}
