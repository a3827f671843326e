package dev.ttfleet.cli.lab;

import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A git repository that a story or a test makes, on the branch main. The user's git settings do not reach it. */
public record Repository(Path folder) {
    private static final Map<String, String> ISOLATED = Map.of(
            "GIT_CONFIG_GLOBAL", "/dev/null",
            "GIT_CONFIG_NOSYSTEM", "1",
            "GIT_AUTHOR_NAME", "Simulated lab",
            "GIT_AUTHOR_EMAIL", "lab@example.invalid",
            "GIT_COMMITTER_NAME", "Simulated lab",
            "GIT_COMMITTER_EMAIL", "lab@example.invalid");

    public static Repository create(Path folder) throws IOException {
        var repository = new Repository(Files.createDirectories(folder));
        repository.git().run("init", "--quiet");
        repository.git().run("symbolic-ref", "HEAD", "refs/heads/main");
        return repository;
    }

    public Git git() {
        return Git.in(folder).withEnv(ISOLATED);
    }

    /** Writes a file in the checkout. One that starts with {@code #!} becomes executable. */
    public Repository write(String path, String text) throws IOException {
        LabFiles.write(folder.resolve(path), text);
        return this;
    }

    /** Commits the checkout as it stands, and returns the commit's id. */
    public String commit(String subject) throws IOException {
        git().run("add", "--all");
        git().run("commit", "--quiet", "--allow-empty", "--message", subject);
        return git().text("rev-parse", "HEAD");
    }
}
