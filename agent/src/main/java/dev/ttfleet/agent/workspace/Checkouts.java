package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.git.GitException;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * Brings a folder to a commit, submodules included. Files that git ignores stay, and files that are the same in both
 * commits keep their times, so the next build is incremental. Objects are borrowed from the host's mirrors.
 */
final class Checkouts {
    private static final int MAX_DEPTH = 20;

    private final HostMirrors mirrors;

    private final boolean withLfs;

    Checkouts(HostMirrors mirrors, boolean withLfs) {
        this.mirrors = mirrors;
        this.withLfs = withLfs;
    }

    void update(Path folder, Checkout checkout) throws IOException, InterruptedException {
        update(folder, checkout, 0);
    }

    private void update(Path folder, Checkout checkout, int depth) throws IOException, InterruptedException {
        if (depth > MAX_DEPTH) {
            throw new IOException("submodules are nested more than " + MAX_DEPTH + " deep at " + checkout.repo());
        }
        Path mirror = mirrors.fetch(checkout);
        List<Submodule> submodules = mirrors.submodules(checkout);
        try {
            switchTo(folder, checkout, mirror, submodules);
        } catch (GitException damaged) {
            Folders.delete(folder);
            switchTo(folder, checkout, mirror, submodules);
        }
        if (withLfs) {
            LfsPointers.replace(folder, checkout, mirrors);
        }
        for (Submodule submodule : submodules) {
            // Without these, "git submodule status" tells a build script that the submodule is missing.
            git(folder)
                    .run(
                            "config",
                            "--",
                            "submodule." + submodule.name() + ".url",
                            submodule.checkout().repo());
            update(within(folder, submodule.path()), submodule.checkout(), depth + 1);
        }
    }

    private static void switchTo(Path folder, Checkout checkout, Path mirror, List<Submodule> submodules)
            throws IOException {
        Path gitFolder = folder.resolve(".git");
        Path note = gitFolder.resolve("ttfleet-submodules");
        Git git = git(folder);
        List<String> paths = submodules.stream().map(Submodule::path).toList();
        boolean warm = Files.isRegularFile(note);
        if (warm) {
            for (Path file : Folders.children(gitFolder)) {
                if (file.toString().endsWith(".lock")) {
                    Files.delete(file);
                }
            }
            for (String old : Files.readString(note).split("\0", -1)) {
                if (!old.isEmpty() && !paths.contains(old)) {
                    Folders.delete(within(folder, old));
                }
            }
        } else {
            Folders.delete(folder);
            Files.createDirectories(folder);
            git.run("init", "-q", "--template=", "--object-format=sha1");
            // Linking a file into a view changes its ctime, and the manifest may move its time by microseconds. Git
            // would write it again, and the build would follow.
            Files.writeString(
                    gitFolder.resolve("config"),
                    "[core]\n\ttrustctime = false\n\tcheckStat = minimal\n[gc]\n\tauto = 0\n",
                    StandardOpenOption.APPEND);
            git.run("config", "--", "remote.origin.url", checkout.repo());
        }
        Path alternates = gitFolder.resolve("objects/info/alternates");
        String objects = mirror.resolve("objects").toString();
        // A submodule may come from another repository in the next commit; the index still refers to the first.
        if (!warm || !Files.readAllLines(alternates).contains(objects)) {
            Files.writeString(alternates, objects + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        Files.writeString(note, String.join("\0", paths));
        if (Files.exists(mirror.resolve("shallow"))) {
            // A source that is a shallow clone lacks its older commits, and git must know where the history ends.
            Files.write(gitFolder.resolve("shallow"), Files.readAllBytes(mirror.resolve("shallow")));
        }
        if (Files.exists(mirror.resolve("packed-refs"))
                || !Folders.children(mirror.resolve("refs/tags")).isEmpty()) {
            // Builds take their version from "git describe".
            git.run("fetch", "-q", "--no-recurse-submodules", "--", mirror.toString(), "+refs/tags/*:refs/tags/*");
        }
        git.run("checkout", "-q", "--force", "--detach", checkout.commit());
        if (warm) {
            git.run("clean", "-qffd");
        }
    }

    /** Names the repository outright, so that git never falls back on one that encloses a damaged checkout. */
    static Git git(Path folder) {
        return HostMirrors.git(folder)
                .withEnv(Map.of("GIT_DIR", folder.resolve(".git").toString(), "GIT_WORK_TREE", folder.toString()));
    }

    private static Path within(Path folder, String relative) throws IOException {
        Path path = folder.resolve(relative).normalize();
        if (!path.startsWith(folder) || path.equals(folder) || path.startsWith(folder.resolve(".git"))) {
            throw new IOException("the submodule path " + relative + " lies outside its checkout");
        }
        for (Path step = path; step != null && !step.equals(folder); step = step.getParent()) {
            if (Files.isSymbolicLink(step)) {
                throw new IOException("the submodule path " + relative + " leads through a symlink");
            }
        }
        return path;
    }
}
