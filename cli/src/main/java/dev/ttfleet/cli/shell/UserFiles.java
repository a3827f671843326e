package dev.ttfleet.cli.shell;

import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Files and folders that a user named. A fault in one is bad input, and is told in plain words. */
public final class UserFiles {
    private UserFiles() {}

    /** Reads a small file, which errors call a {@code what}. */
    public static byte[] read(Path file, String what) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        } catch (IOException e) {
            throw new BadInputException("cannot read the " + what + " " + file + ": " + reason(e));
        }
    }

    /** As {@link #read}, for a file whose bytes must all survive as text. */
    public static String text(Path file, String what) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(read(file, what)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + " is not UTF-8 text");
        }
    }

    public static byte[] read(InputStream in, String name) throws IOException {
        byte[] content = in.readNBytes(Yaml.MAX_BYTES + 1);
        if (content.length > Yaml.MAX_BYTES) {
            throw new BadInputException(name + ": the file is larger than the limit of 1 MiB");
        }
        return content;
    }

    /** Makes a folder if it is missing, and checks that it takes files. Returns its absolute path. */
    public static Path writableFolder(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.delete(Files.createTempFile(folder, ".", ".tmp"));
            return folder.toAbsolutePath().normalize();
        } catch (IOException e) {
            throw new BadInputException("cannot write in the folder " + folder + ": " + reason(e));
        }
    }

    /** What went wrong, with the file's name: the JDK's own message is often the name alone. */
    public static String describe(IOException e) {
        return e instanceof FileSystemException fault ? fault.getFile() + ": " + reason(e) : reason(e);
    }

    private static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "there is no such file or folder";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof FileAlreadyExistsException) {
            return "a file of that name is in the way";
        }
        String reason = e instanceof FileSystemException fault ? fault.getReason() : e.getMessage();
        return reason == null ? e.getClass().getSimpleName() : reason;
    }
}
