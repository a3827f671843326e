package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.work.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.codec.digest.DigestUtils;

/** A unit's edits. A file is replaced and never written through, since other trees may share it. */
final class Edits {
    private static final AtomicLong LAST_SECOND = new AtomicLong();

    private final Map<Path, byte[]> replacements = new LinkedHashMap<>();

    /** Reads and checks the files, and changes nothing yet. They must really lie under {@code top}. */
    Edits(List<Edit> edits, Path root, Path top) throws IOException {
        for (Edit edit : edits) {
            Path file = locate(edit.path(), root, top);
            if (replacements.containsKey(file)) {
                throw new RefusedPathException(edit.path() + " is edited twice, under two names");
            }
            byte[] content = Files.readAllBytes(file);
            if (!DigestUtils.sha256Hex(content).equals(edit.original())) {
                throw new IOException(
                        edit.path()
                                + " on this host differs from the file that the job was planned with; does the build rewrite it?");
            }
            if (edit.splices().stream().anyMatch(it -> (long) it.offset() + it.length() > content.length)) {
                throw new RefusedPathException("an edit lies past the end of " + edit.path());
            }
            replacements.put(file, edit.applyTo(content));
        }
    }

    private static Path locate(String name, Path root, Path top) throws IOException {
        if (!root.resolve(name).normalize().startsWith(top)) {
            throw new RefusedPathException(name + " lies outside the tree");
        }
        try {
            Path file = root.resolve(name).toRealPath();
            if (!file.startsWith(top) || ("/" + top.relativize(file) + "/").contains("/.git/")) {
                throw new RefusedPathException(name + " leads outside the tree, to " + file);
            }
            if (!Files.isRegularFile(file)) {
                throw new RefusedPathException(name + " is not a regular file");
            }
            return file;
        } catch (NoSuchFileException e) {
            throw new IOException(name + " is not in the tree on this host", e);
        }
    }

    Set<Path> files() {
        return replacements.keySet();
    }

    void apply() throws IOException {
        for (Map.Entry<Path, byte[]> replacement : replacements.entrySet()) {
            Path file = replacement.getKey();
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
            Files.delete(file);
            Files.write(file, replacement.getValue(), StandardOpenOption.CREATE_NEW);
            Files.setPosixFilePermissions(file, mode);
            if (file.toString().endsWith(".py")) {
                // Python trusts its bytecode while the source has the same size and the same time in whole seconds.
                long now = Files.getLastModifiedTime(file).to(TimeUnit.SECONDS);
                Files.setLastModifiedTime(
                        file,
                        FileTime.from(LAST_SECOND.updateAndGet(last -> Math.max(last, now) + 1), TimeUnit.SECONDS));
            }
        }
    }
}
