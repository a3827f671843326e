package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spare copies of those files of a build folder that units may change there, and the means to put them back. */
final class Originals {
    private final Manifest manifest;
    private final Path top;
    private final Path spares;

    /**
     * What units had done to the build folder.
     *
     * @param touched whether they had added or changed anything
     * @param lost the names of the changed files that have no spare
     */
    record Damage(boolean touched, List<String> lost) {}

    Originals(Manifest manifest, Path top, Path spares) {
        this.manifest = manifest;
        this.top = top;
        this.spares = spares;
    }

    /** Keeps all that views do not share. */
    void keepUnshared() throws IOException {
        manifest.read(entry -> {
            if (entry.kind() == Manifest.Kind.COPIED || entry.kind() == Manifest.Kind.SYMLINK) {
                keep(top.resolve(entry.path()));
            }
        });
    }

    void keep(Path file) throws IOException {
        Path spare = spares.resolve(top.relativize(file));
        if (!Files.exists(spare, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(spare.getParent());
            View.copy(file, spare);
        }
    }

    /** Deletes what was added, and puts back what it can. */
    Damage restore() throws IOException {
        var lost = new ArrayList<String>();
        boolean[] touched = {false};
        manifest.compare(top, new Manifest.Comparison() {
            @Override
            public boolean listed(Manifest.Entry entry, @Nullable PosixFileAttributes found) throws IOException {
                if (!isIntact(entry, top, found)) {
                    touched[0] = true;
                    if (!putBack(entry)) {
                        lost.add(entry.name());
                    }
                }
                return true;
            }

            @Override
            public void unlisted(Path path) throws IOException {
                touched[0] = true;
                Folders.delete(path);
            }
        });
        return new Damage(touched[0], lost);
    }

    private boolean isIntact(Manifest.Entry entry, Path tree, @Nullable PosixFileAttributes found) throws IOException {
        return found != null
                && switch (entry.kind()) {
                    case FOLDER -> found.isDirectory();
                    case SYMLINK ->
                        found.isSymbolicLink()
                                && Files.readSymbolicLink(tree.resolve(entry.path()))
                                        .equals(Files.readSymbolicLink(spares.resolve(entry.path())));
                    case SHARED, COPIED -> Manifest.stampOf(found) == entry.stamp();
                };
    }

    private boolean putBack(Manifest.Entry entry) throws IOException {
        Path path = top.resolve(entry.path());
        Path spare = spares.resolve(entry.path());
        Folders.delete(path);
        if (entry.kind() == Manifest.Kind.FOLDER) {
            Files.createDirectory(path);
        } else if (isIntact(entry, spares, Manifest.attributes(spare))) {
            View.copy(spare, path);
        } else {
            return false;
        }
        if (entry.name().endsWith(".py")) {
            Folders.delete(path.resolveSibling(Manifest.BYTECODE));
        }
        return true;
    }
}
