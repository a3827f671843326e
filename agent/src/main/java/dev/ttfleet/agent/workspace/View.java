package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A board's own tree, made of a build folder: by reflinks where the file system has them, else by hard links, else by copying. */
final class View {
    private final Manifest manifest;
    private final Path from;
    private final Path top;
    private final Reflinks reflinks;

    /** Of each of the manifest's entries, as it was last put here. Empty before the view is made. */
    private long[] prints = new long[0];

    private boolean cloned;

    View(Manifest manifest, Path from, Path top, Reflinks reflinks) {
        this.manifest = manifest;
        this.from = from;
        this.top = top;
        this.reflinks = reflinks;
    }

    /** Makes it hold what the build left and nothing else, whatever it held before. */
    void restore() throws IOException {
        boolean fresh = prints.length == 0 || !Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS);
        if (fresh) {
            Folders.delete(top);
            cloned = reflinks.cloneShared(manifest, from, Files.createDirectories(top));
        }
        manifest.compare(top, new Manifest.Comparison() {
            @Override
            public boolean listed(Manifest.Entry entry, @Nullable PosixFileAttributes found) throws IOException {
                if (entry.index() == prints.length) {
                    prints = Arrays.copyOf(prints, 2 * prints.length + 64);
                }
                if (found == null || (!fresh && printOf(found) != prints[entry.index()])) {
                    prints[entry.index()] = printOf(put(entry, fresh));
                } else if (fresh) {
                    prints[entry.index()] = printOf(found);
                }
                return true;
            }

            @Override
            public void unlisted(Path path) throws IOException {
                Folders.delete(path);
            }
        });
    }

    /** The inode tells when another file has taken its place. */
    private static long printOf(PosixFileAttributes file) {
        long linked = file.isSymbolicLink() ? file.lastModifiedTime().to(TimeUnit.NANOSECONDS) : 0;
        return 31 * (Manifest.stampOf(file) + linked) + file.fileKey().hashCode();
    }

    private PosixFileAttributes put(Manifest.Entry entry, boolean fresh) throws IOException {
        Path original = from.resolve(entry.path());
        Path twin = top.resolve(entry.path());
        if (!fresh) {
            Folders.delete(twin);
            if (entry.name().endsWith(".py")) {
                Folders.delete(twin.resolveSibling(Manifest.BYTECODE));
            }
        }
        switch (entry.kind()) {
            case FOLDER -> Files.createDirectory(twin);
            case SYMLINK -> Files.createSymbolicLink(twin, Symlinks.retarget(original, from, List.of(from), top));
            case SHARED -> share(original, twin);
            case COPIED -> copy(original, twin);
        }
        return Files.readAttributes(twin, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }

    private void share(Path file, Path twin) throws IOException {
        try {
            if (cloned) {
                copy(file, twin);
            } else {
                Files.createLink(twin, file);
            }
        } catch (FileSystemException refused) {
            // Another file system, too many links, or a file that a container's root owns.
            copy(file, twin);
        }
    }

    static void copy(Path file, Path twin) throws IOException {
        Files.copy(file, twin, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
    }
}
