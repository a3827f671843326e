package dev.ttfleet.coordinator.backup;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Copies a mirror that git may be changing, so that every ref in the copy has its objects. Git writes objects before
 * refs, and packs things before it deletes their loose form; so refs are copied before objects, and loose before packed.
 */
final class MirrorCopy {
    private static final int MAX_TRIES = 100;
    private static final String SHALLOW = "shallow";
    private static final Pattern LOOSE = Pattern.compile("[0-9a-f]{2}/[0-9a-f]+");
    private static final Pattern PACK = Pattern.compile("pack-[0-9a-f]+\\.pack");

    /** What is copied in its own turn, and what git and uploads have not finished. */
    private static final Pattern APART =
            Pattern.compile("refs|objects|shallow|FETCH_HEAD|gc\\..*|incoming-.*|.*\\.(lock|new|tmp)");

    private final ArchiveWriter archive;
    private final Path mirror;
    private final String prefix;
    private final Set<String> copied = new HashSet<>();

    MirrorCopy(ArchiveWriter archive, Path mirror) {
        this.archive = archive;
        this.mirror = mirror;
        this.prefix = Contents.MIRRORS + "/" + mirror.getFileName() + "/";
    }

    void write() throws IOException {
        archive.tree(prefix + "refs", mirror.resolve("refs"));
        for (Path child : Folders.children(mirror)) {
            if (!APART.matcher(nameOf(child)).matches()) {
                archive.tree(prefix + nameOf(child), child);
            }
        }
        archive.folder(prefix + "objects", mirror.resolve("objects"));
        looseObjects();
        packs();
        // A repack turns loose what a force-push has left behind since the refs were copied.
        looseObjects();
        if (!Files.isDirectory(mirror)) {
            throw new IOException("the unused mirror " + mirror + " was deleted while it was read; back up again");
        }
    }

    private void looseObjects() throws IOException {
        for (Path folder : Folders.children(mirror.resolve("objects"))) {
            for (Path file : Files.isDirectory(folder) ? Folders.children(folder) : List.<Path>of()) {
                String id = nameOf(folder) + "/" + nameOf(file);
                if (LOOSE.matcher(id).matches()
                        && !copied.contains(id)
                        && archive.file(prefix + "objects/" + id, file)) {
                    copied.add(id);
                }
            }
        }
    }

    /** All are opened at one moment, since an open file outlives the repack that deletes it. */
    private void packs() throws IOException {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            var opened = new LinkedHashMap<String, FileChannel>();
            try {
                if (openAll(opened)) {
                    for (Map.Entry<String, FileChannel> file : opened.entrySet()) {
                        archive.file(prefix + file.getKey(), file.getValue(), ArchiveWriter.modified(mirror));
                    }
                    return;
                }
            } finally {
                for (FileChannel file : opened.values()) {
                    file.close();
                }
            }
        }
        throw new IOException("the packs of " + mirror + " never stood still; back up again");
    }

    private boolean openAll(Map<String, FileChannel> opened) throws IOException {
        List<String> names = packFiles();
        try {
            for (String name : names) {
                opened.put(name, FileChannel.open(mirror.resolve(name)));
            }
        } catch (NoSuchFileException e) {
            return false;
        }
        return names.equals(packFiles());
    }

    /** The packs that have their index, and the list of commits whose parents they lack. */
    private List<String> packFiles() throws IOException {
        List<String> present = Folders.children(mirror.resolve("objects/pack")).stream()
                .map(MirrorCopy::nameOf)
                .toList();
        var names = new ArrayList<String>();
        for (String pack : present) {
            String index = pack.replace(".pack", ".idx");
            if (PACK.matcher(pack).matches() && present.contains(index)) {
                names.addAll(List.of("objects/pack/" + pack, "objects/pack/" + index));
            }
        }
        if (Files.exists(mirror.resolve(SHALLOW))) {
            names.add(SHALLOW);
        }
        return names;
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
