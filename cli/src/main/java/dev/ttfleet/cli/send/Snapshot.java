package dev.ttfleet.cli.send;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a commit of a checkout as it stands. The same files on the same HEAD give the same commit, and so one build. */
final class Snapshot {
    private Snapshot() {}

    /** Returns HEAD itself where nothing differs from it. */
    static String of(LocalRepository repository, Consumer<String> notes) throws IOException {
        Git git = repository.git();
        stage(repository, notes);
        String tree = git.text("write-tree");
        for (Map.Entry<String, String> pin : repository.pins(tree).entrySet()) {
            Optional<LocalRepository> submodule = repository.submodule(pin.getKey());
            String commit = submodule.isPresent() ? of(submodule.get(), notes) : pin.getValue();
            if (!commit.equals(pin.getValue())) {
                git.run("update-index", "--cacheinfo", "160000," + commit + "," + pin.getKey());
                tree = git.text("write-tree");
            }
        }
        Optional<String> head = repository.commit("HEAD");
        if (head.isEmpty()) {
            return signed(git, "1").text("commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", tree);
        }
        List<String> last = git.text("rev-list", "--max-count=1", "--format=%T%n%ct", head.get(), "--")
                .lines()
                .toList();
        return last.get(1).equals(tree)
                ? head.get()
                : signed(git, last.get(2))
                        .text("commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", "-p", head.get(), tree);
    }

    /** A commit with no parent that holds just these files and folders. A file that is named is taken even if git ignores it. */
    static String ofFiles(LocalRepository repository, List<String> paths) throws IOException {
        Git git = repository.git().withEnv(Map.of("GIT_LITERAL_PATHSPECS", "1"));
        git.run("read-tree", "--empty");
        Map<String, String> pins = repository.pins("HEAD");
        for (String path : paths) {
            if (pins.keySet().stream().anyMatch(submodule -> (path + "/").startsWith(submodule + "/"))) {
                throw new BadInputException(path
                        + " belongs to a submodule, and only the repository's own files can be laid over its commits");
            }
            git.run("add", Files.isDirectory(repository.root().resolve(path)) ? "--all" : "--force", "--", path);
        }
        return signed(git, "1")
                .text("commit-tree", "--no-gpg-sign", "-m", "Files for every commit", git.text("write-tree"));
    }

    private static void stage(LocalRepository repository, Consumer<String> notes) throws IOException {
        Path index = repository.gitPath("index");
        if (Files.exists(index)) {
            // A copy, with its time, spares git from reading the files that have not changed.
            Files.copy(
                    index,
                    repository.scratch().resolve("index"),
                    StandardCopyOption.COPY_ATTRIBUTES,
                    StandardCopyOption.REPLACE_EXISTING);
        }
        // Edits that the user has told git to overlook are part of the checkout all the same.
        List<String> overlooked = repository.entries("ls-files", "-v", "-z").stream()
                .filter(entry -> entry.charAt(0) == 'S' || Character.isLowerCase(entry.charAt(0)))
                .map(entry -> entry.substring(2))
                .filter(path -> Files.exists(repository.root().resolve(path), LinkOption.NOFOLLOW_LINKS))
                .toList();
        for (String flag :
                overlooked.isEmpty() ? List.<String>of() : List.of("--no-assume-unchanged", "--no-skip-worktree")) {
            repository.given(overlooked, "\0").run("update-index", flag, "-z", "--stdin");
        }
        var add = new ArrayList<>(List.of("add", "--all", "--", "."));
        for (String path : repository.entries("ls-files", "--others", "--exclude-standard", "-z")) {
            if (path.endsWith("/")) {
                notes.accept(repository.root().resolve(path)
                        + " is left out: it is a repository of its own, and no submodule.");
                add.add(":(exclude,literal)" + path.substring(0, path.length() - 1));
            }
        }
        repository.git().run(add.toArray(String[]::new));
    }

    private static Git signed(Git git, String seconds) {
        var variables = new HashMap<String, String>();
        for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
            variables.put(role + "NAME", "ttfleet");
            variables.put(role + "EMAIL", "ttfleet@localhost");
            variables.put(role + "DATE", "@" + seconds + " +0000");
        }
        return git.withEnv(variables);
    }
}
