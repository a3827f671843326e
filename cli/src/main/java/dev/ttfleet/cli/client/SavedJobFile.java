package dev.ttfleet.cli.client;

import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job file as the user saved it. The coordinator reads it. */
public final class SavedJobFile {
    private final String name;
    private final Path folder;
    private final byte[] content;
    private final Upload.@Nullable Sent sent;
    private final boolean onTtsim;

    /**
     * Takes a job that need not be on the disk.
     *
     * @param name what errors call it
     * @param folder where its relative repository paths start
     */
    public SavedJobFile(String name, Path folder, byte[] content) {
        this(name, folder, content, null, false);
    }

    private SavedJobFile(String name, Path folder, byte[] content, Upload.@Nullable Sent sent, boolean onTtsim) {
        this.sent = sent;
        this.onTtsim = onTtsim;
        this.name = name;
        this.folder = folder.toAbsolutePath().normalize();
        this.content = content.clone();
    }

    /** Reads a file, or standard input for "-". */
    public static SavedJobFile read(Path file) throws IOException {
        if (file.toString().equals("-")) {
            return new SavedJobFile("standard input", Path.of(""), UserFiles.read(System.in, "standard input"));
        }
        return new SavedJobFile(file.toString(), file.resolveSibling(""), UserFiles.read(file, "job file"));
    }

    /** The same job, with uploaded work in place of its source. */
    public SavedJobFile with(Upload.Sent work) {
        return new SavedJobFile(name, folder, content, work, onTtsim);
    }

    /** The same job, on simulator boards. */
    public SavedJobFile onTtsim() {
        return new SavedJobFile(name, folder, content, sent, true);
    }

    boolean wantsTtsim() {
        return onTtsim;
    }

    Optional<Upload.Sent> sent() {
        return Optional.ofNullable(sent);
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
