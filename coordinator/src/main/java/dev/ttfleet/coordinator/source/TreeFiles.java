package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Follows a path through a commit as the kernel would through its checkout. */
final class TreeFiles {
    private static final int MAX_SYMLINKS = 40;

    private final Mirrors mirrors;
    private final Submodules submodules;

    /** A folder on the way. Its {@code prefix} is its path within {@code checkout}, and ends in a slash unless empty. */
    private record Folder(Checkout checkout, String tree, String prefix) {
        static Folder rootOf(Checkout checkout) {
            return new Folder(checkout, Revision.commitId(checkout.commit()), "");
        }
    }

    TreeFiles(Mirrors mirrors, Submodules submodules) {
        this.mirrors = mirrors;
        this.submodules = submodules;
    }

    /** Empty unless the path leads to a file without ever leaving the tree. */
    Optional<byte[]> read(Checkout checkout, String path) throws IOException {
        var folders = new ArrayDeque<>(List.of(Folder.rootOf(checkout)));
        var names = new ArrayDeque<String>();
        boolean inside = prepend(names, path);
        int symlinks = 0;
        while (inside && !names.isEmpty()) {
            String name = names.removeFirst();
            if (name.equals("..")) {
                folders.removeLast();
                inside = !folders.isEmpty();
                continue;
            }
            Folder here = folders.getLast();
            ObjectReader objects = mirrors.of(here.checkout()).objects();
            ObjectReader.Entry entry = objects.tree(here.tree()).get(name);
            if (entry == null) {
                return Optional.empty();
            }
            switch (entry.type()) {
                case FILE -> {
                    return names.isEmpty() ? Optional.of(objects.content(entry.id())) : Optional.empty();
                }
                case FOLDER -> folders.add(new Folder(here.checkout(), entry.id(), here.prefix() + name + "/"));
                case SYMLINK ->
                    inside = ++symlinks <= MAX_SYMLINKS
                            && prepend(names, new String(objects.content(entry.id()), StandardCharsets.UTF_8));
                case SUBMODULE -> inside = enter(folders, here.checkout(), here.prefix() + name);
            }
        }
        return Optional.empty();
    }

    private boolean enter(Deque<Folder> folders, Checkout parent, String path) throws IOException {
        for (Submodule submodule : submodules.of(parent)) {
            if (submodule.path().equals(path)) {
                folders.add(Folder.rootOf(submodule.checkout()));
                return true;
            }
        }
        return false;
    }

    /** Returns whether the path is relative. */
    private static boolean prepend(Deque<String> names, String path) {
        String[] parts = path.split("/", -1);
        for (int i = parts.length - 1; i >= 0; i--) {
            if (!parts[i].isEmpty() && !parts[i].equals(".")) {
                names.addFirst(parts[i]);
            }
        }
        return !path.startsWith("/");
    }
}
