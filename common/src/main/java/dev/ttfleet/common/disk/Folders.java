package dev.ttfleet.common.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whole folders. Only {@link #within} follows a symlink. */
public final class Folders {
    private Folders() {}

    /** Deletes a file or a folder with all that it holds, read-only folders too. An absent one is no error. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            if (!Files.isWritable(path) || !Files.isReadable(path) || !Files.isExecutable(path)) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            }
            for (Path child : children(path)) {
                delete(child);
            }
        }
        Files.deleteIfExists(path);
    }

    /** What a folder holds, sorted by name; nothing if it is absent. */
    public static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** The bytes in the files under a path, passing over any that vanish or cannot be read. */
    public static long size(Path path) throws IOException {
        return size(path, file -> true);
    }

    public static long size(Path path, Predicate<Path> counted) throws IOException {
        long[] total = {0};
        Files.walkFileTree(path, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                total[0] += counted.test(file) ? attributes.size() : 0;
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                return FileVisitResult.CONTINUE;
            }
        });
        return total[0];
    }

    /** Where an absolute path lies in a folder, by whatever symlinks it gets there. It need not exist. */
    public static Optional<String> within(Path folder, String path) {
        try {
            String top = folder.toFile().getCanonicalPath() + "/";
            for (int end = 2; path.startsWith("/") && end <= path.length(); end++) {
                String real = end == path.length() || path.charAt(end) == '/'
                        ? new File(path.substring(0, end)).getCanonicalPath() + "/"
                        : "";
                if (real.startsWith(top)) {
                    return Optional.of(
                            (real.substring(top.length()) + path.substring(Math.min(path.length(), end + 1))));
                }
            }
            return Optional.empty();
        } catch (IOException noPath) {
            return Optional.empty();
        }
    }
}
