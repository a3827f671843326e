package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A user's git repository, for tests. */
public record Repository(Path folder) {
    public static Repository create(Path folder) throws IOException {
        var repository = new Repository(Files.createDirectories(folder));
        repository.git("init", "--quiet", "--template=", "--initial-branch=main");
        return repository;
    }

    public String git(String... arguments) throws IOException {
        return Git.in(folder)
                .withEnv(Map.of(
                        "GIT_CONFIG_GLOBAL", "/dev/null",
                        "GIT_AUTHOR_NAME", "Author",
                        "GIT_AUTHOR_EMAIL", "author@example.invalid",
                        "GIT_COMMITTER_NAME", "Author",
                        "GIT_COMMITTER_EMAIL", "author@example.invalid"))
                .text(arguments);
    }

    /** Writes one file and commits it, with whatever else is staged. */
    public String commit(String path, String content) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Files.writeString(folder.resolve(path), content);
        git("add", "--", path);
        git("commit", "--quiet", "--message", "Write " + path);
        return git("rev-parse", "HEAD");
    }

    public void link(String path, String target) throws IOException {
        Files.createSymbolicLink(folder.resolve(path), Path.of(target));
        git("add", "--", path);
    }

    /** Commits a submodule that is not checked out. */
    public String pin(String path, String url, String commit) throws IOException {
        git("update-index", "--add", "--cacheinfo", "160000," + commit + "," + path);
        return commit(".gitmodules", "[submodule \"the.one\"]\n\tpath = " + path + "\n\turl = " + url + "\n");
    }

    public String url() {
        return folder.toString();
    }
}
