package dev.ttfleet.agent.workspace;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The list of what a build left, with sizes and times. It stays on disk, since a tree can hold a million files. */
final class Manifest {
    private static final String RAW = "/";

    /** {@code name} is relative to the top; a name that is not ASCII is a URI's path, which keeps its bytes in any locale. */
    record Entry(TreeWalk.Kind kind, String name, Path path, long size, long modified) {}

    interface Reader {
        void accept(Entry entry) throws IOException;
    }

    private final Path file;
    private final Path top;

    Manifest(Path file, Path top) {
        this.file = file;
        this.top = top;
    }

    /** Returns the bytes in the listed files. */
    long write(Set<Path> outputRoots) throws IOException {
        long[] bytes = {0};
        try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            TreeWalk.walk(top, outputRoots, (path, kind, attributes) -> {
                out.writeBoolean(true);
                out.writeUTF(kind.name());
                out.writeUTF(nameOf(path));
                out.writeLong(attributes.size());
                out.writeLong(modified(attributes));
                bytes[0] += attributes.size();
                return true;
            });
            out.writeBoolean(false);
        }
        return bytes[0];
    }

    String nameOf(Path path) {
        String name = top.relativize(path).toString();
        return name.chars().allMatch(c -> c < 127 && c >= ' ' && c != '?')
                ? name
                : path.toUri().getRawPath();
    }

    void read(Reader reader) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1024))) {
            while (in.readBoolean()) {
                TreeWalk.Kind kind = TreeWalk.Kind.valueOf(in.readUTF());
                String name = in.readUTF();
                Path path = name.startsWith(RAW) ? Path.of(URI.create("file://" + name)) : top.resolve(name);
                reader.accept(new Entry(kind, name, path, in.readLong(), in.readLong()));
            }
        }
    }

    /** The names of the files that views share and that are no longer as the build left them. */
    List<String> changed(Set<String> unshared) throws IOException {
        var changed = new ArrayList<String>();
        read(entry -> {
            if (entry.kind() == TreeWalk.Kind.FILE && !unshared.contains(entry.name()) && !intact(entry)) {
                changed.add(entry.name());
            }
        });
        return changed;
    }

    private static boolean intact(Entry entry) throws IOException {
        try {
            var now = Files.readAttributes(entry.path(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return now.size() == entry.size() && modified(now) == entry.modified();
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private static long modified(BasicFileAttributes attributes) {
        return attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    }
}
