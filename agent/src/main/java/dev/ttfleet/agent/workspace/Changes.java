package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.work.Repair;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a fixer does to a checkout. It has an index of its own, so it is not misled by what the fixer stages or commits. */
public final class Changes {
    private final Path folder;
    private final Repair.Site site;
    private final Git git;
    private final String before;
    private final List<String> untracked;

    /** Starts from the checkout as the failed build left it. */
    public Changes(Path folder, Repair.Site site, Path index) throws IOException {
        this.folder = folder;
        this.site = site;
        this.git = Checkouts.git(folder).withEnv(Map.of("GIT_INDEX_FILE", index.toString()));
        git.run("read-tree", "HEAD");
        this.before = trackedFiles();
        this.untracked = names(
                git.bytes("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"));
    }

    /** Takes back a change to the pin, since the patch is for this very commit of the dependency. Returns whether there was one. */
    public boolean restorePin() throws IOException {
        String file = site.pinFile();
        if (file == null
                || (Files.isRegularFile(folder.resolve(file))
                        && Files.readString(folder.resolve(file), StandardCharsets.ISO_8859_1)
                                .contains(site.pinned()))) {
            return false;
        }
        git.run("checkout-index", "--force", "--", file);
        return true;
    }

    /** Edits to tracked files, and new files outside ignored folders, virtualenvs, the build's output and the dependency. */
    public byte[] patch() throws IOException {
        List<String> added = names(git.bytes("ls-files", "-z", "--others", "--exclude-standard")).stream()
                .filter(name -> !name.endsWith("/") && !inVirtualenv(name))
                .filter(name -> untracked.stream()
                        .noneMatch(old -> old.endsWith("/") ? name.startsWith(old) : name.equals(old)))
                .toList();
        git.withInput(added.stream()
                        .map(name -> name + "\0")
                        .collect(Collectors.joining())
                        .getBytes(StandardCharsets.UTF_8))
                .run("update-index", "--add", "-z", "--stdin");
        return git.bytes(
                "diff-tree",
                "-p",
                "--binary",
                "--full-index",
                "--ignore-submodules",
                before,
                trackedFiles(),
                "--",
                ":(exclude,literal)" + site.dependency());
    }

    private String trackedFiles() throws IOException {
        git.run("add", "--update");
        return git.text("write-tree");
    }

    private boolean inVirtualenv(String name) {
        for (int slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1)) {
            if (Files.exists(folder.resolve(name.substring(0, slash)).resolve("pyvenv.cfg"))) {
                return true;
            }
        }
        return false;
    }

    private static List<String> names(byte[] listing) {
        return Stream.of(new String(listing, StandardCharsets.UTF_8).split("\0"))
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
