package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The list of what a build left, with sizes and times. It stays on disk, since a tree can hold a million files. */
final class Manifest {
    /** Python checks what it finds here against the source, so it may outlast a unit. */
    static final String BYTECODE = "__pycache__";

    private static final String RAW = "/";
    private static final List<PosixFilePermission> MODE_BITS = List.of(PosixFilePermission.values());

    /** Where tt-metal and git write in place. */
    private static final Pattern WRITTEN =
            Pattern.compile("(^|/)(generated/|built/|\\.git/(?!objects/|modules/.*/objects/))");

    enum Kind {
        FOLDER,
        SYMLINK,
        /** A file that views may share. */
        SHARED,
        /** A file in a place where tests write. */
        COPIED
    }

    /**
     * One file or folder.
     *
     * @param name relative to the top; one that is not ASCII is a URI's path, which keeps its bytes in any locale
     * @param path relative to the top
     * @param stamp stands for its size, time and mode
     */
    record Entry(int index, Kind kind, String name, Path path, long stamp) {}

    interface Reader {
        void accept(Entry entry) throws IOException;
    }

    /** Takes what is found in a tree that should match the manifest. */
    interface Comparison {
        /** {@code found} is null if it is missing. Returns whether a folder is there now, to be entered. */
        boolean listed(Entry entry, @Nullable PosixFileAttributes found) throws IOException;

        void unlisted(Path path) throws IOException;
    }

    private final Path file;
    private final Path top;

    Manifest(Path file, Path top) {
        this.file = file;
        this.top = top;
    }

    /** Files beside those that tests have {@code written} are copied too. Returns the bytes in all files. */
    long write(Set<String> written) throws IOException {
        Set<String> folders = written.stream().map(Manifest::folderOf).collect(Collectors.toSet());
        long[] bytes = {0};
        var stamps = new HashMap<Long, Integer>();
        try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            TreeWalk.all(top, (path, attributes) -> {
                if (path.endsWith(BYTECODE)) {
                    return false;
                }
                String name = nameOf(path);
                boolean copied = name.startsWith(RAW)
                        || folders.contains(folderOf(name))
                        || WRITTEN.matcher(name).find();
                Kind kind = attributes.isDirectory()
                        ? Kind.FOLDER
                        : attributes.isSymbolicLink() ? Kind.SYMLINK : copied ? Kind.COPIED : Kind.SHARED;
                out.writeBoolean(true);
                out.writeUTF(kind.name());
                out.writeUTF(name);
                out.writeLong(ownStamp(path, attributes, stamps));
                bytes[0] += attributes.size();
                return true;
            });
            out.writeBoolean(false);
        }
        return bytes[0];
    }

    /** Files of one checkout often have the same size and time, and "cp -p" of one over another would not show. This sets them microseconds apart. */
    private static long ownStamp(Path path, PosixFileAttributes attributes, Map<Long, Integer> stamps)
            throws IOException {
        long stamp = stampOf(attributes);
        int earlier =
                attributes.isRegularFile() && attributes.size() > 0 ? stamps.merge(stamp, 1, Integer::sum) - 1 : 0;
        if (earlier == 0 || (int) Files.getAttribute(path, "unix:nlink") > 1) {
            return stamp;
        }
        try {
            Files.setLastModifiedTime(
                    path,
                    FileTime.from(attributes.lastModifiedTime().toInstant().plus(earlier, ChronoUnit.MICROS)));
        } catch (FileSystemException anotherUsers) {
            return stamp;
        }
        return stampOf(Files.readAttributes(path, PosixFileAttributes.class));
    }

    private static String folderOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    private String nameOf(Path path) {
        String name = top.relativize(path).toString();
        return name.chars().allMatch(c -> c < 127 && c >= ' ' && c != '?')
                ? name
                : path.toUri().getRawPath();
    }

    /** A copy keeps the time only to the microsecond. A folder's time changes with whatever passes through it. */
    static long stampOf(PosixFileAttributes attributes) {
        long mode = attributes.permissions().stream()
                .mapToLong(it -> 1L << MODE_BITS.indexOf(it))
                .sum();
        return attributes.isDirectory()
                ? mode
                : attributes.isSymbolicLink()
                        ? -1
                        : (attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS) * 0x9E3779B97F4A7C15L
                                                + attributes.size())
                                        * 0x9E3779B97F4A7C15L
                                + mode;
    }

    /** A folder comes before what it holds. */
    void read(Reader reader) throws IOException {

        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            for (int index = 0; in.readBoolean(); index++) {
                Kind kind = Kind.valueOf(in.readUTF());
                String name = in.readUTF();
                Path path =
                        name.startsWith(RAW) ? top.relativize(Path.of(URI.create("file://" + name))) : Path.of(name);
                reader.accept(new Entry(index, kind, name, path, in.readLong()));
            }
        }
    }

    /** Goes through the build folder or a view of it. Follows no symlink. */
    void compare(Path tree, Comparison comparison) throws IOException {
        // The folders that it is in, innermost first, each with the files that it has not met yet.
        Deque<Map.Entry<Path, Set<Path>>> open = new ArrayDeque<>(List.of(Map.entry(tree, children(tree))));
        read(entry -> {
            Path path = tree.resolve(entry.path());
            while (!open.element().getKey().equals(path.getParent())) {
                leave(open.pop().getValue(), comparison);
            }
            boolean enter = comparison.listed(entry, open.element().getValue().remove(path) ? attributes(path) : null);
            if (entry.kind() == Kind.FOLDER) {
                open.push(Map.entry(path, enter ? children(path) : new HashSet<>()));
            }
        });
        while (!open.isEmpty()) {
            leave(open.pop().getValue(), comparison);
        }
    }

    private static Set<Path> children(Path folder) throws IOException {
        return new HashSet<>(Folders.children(folder));
    }

    private static void leave(Set<Path> unmet, Comparison comparison) throws IOException {
        for (Path path : unmet) {
            if (!path.endsWith(BYTECODE)) {
                comparison.unlisted(path);
            }
            if (path.toString().endsWith(".py")) {
                Folders.delete(path.resolveSibling(BYTECODE));
            }
        }
    }

    /** Null if there is no such file. */
    static @Nullable PosixFileAttributes attributes(Path path) throws IOException {
        try {
            return Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
