package dev.ttfleet.cli.send;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's checkout, which is only ever read. */
public final class WorkingCopy {
    private final Path root;
    private final Git git;

    private WorkingCopy(Path root) {
        this.root = root;
        // Without this, git status rewrites the index.
        this.git = Git.in(root).withEnv(Map.of("GIT_OPTIONAL_LOCKS", "0"));
    }

    /** The checkout that a folder lies in, for a command that needs one. */
    public static WorkingCopy around(Path folder, String command) throws IOException {
        Git.Exit top = Git.in(folder).attempt("rev-parse", "--show-toplevel");
        if (!top.ok()) {
            throw new BadInputException(command + " runs inside a git checkout, and git says of " + folder + ": "
                    + top.error() + "\nGo to a checkout, or submit a job file that names its source.");
        }
        return new WorkingCopy(Path.of(top.text()));
    }

    public Path root() {
        return root;
    }

    /** The full id of the commit that a flag names. */
    public String resolve(String flag, String ref) throws IOException {
        return commit(ref)
                .orElseThrow(() -> new BadInputException(flag + " " + ref + " names no single commit in " + root));
    }

    /** The path from the root of a file that a flag names. */
    public String pathOf(String flag, Path file) throws IOException {
        Path absolute = file.toAbsolutePath().normalize();
        if (!Files.exists(absolute)) {
            throw new BadInputException(flag + " " + file + " does not exist");
        }
        Path folder = absolute.getParent();
        Path real = folder == null ? absolute : folder.toRealPath().resolve(absolute.getFileName());
        if (!real.startsWith(root) || real.equals(root)) {
            throw new BadInputException(
                    flag + " " + file + " must lie inside the checkout " + root + ", where each commit will have it");
        }
        return root.relativize(real).toString();
    }

    public Optional<String> commit(String ref) throws IOException {
        return git.commit(ref);
    }

    /** Goes by a commit's files, since a fork's remote and folder can have any name. */
    public Optional<String> preset(String commit) throws IOException {
        String pins = git.attempt("cat-file", "blob", commit + ":third_party/CMakeLists.txt")
                .text();
        if (pins.contains("tenstorrent/tt-mlir") && git.succeeds("cat-file", "-e", commit + ":venv/activate")) {
            return Optional.of("tt-xla");
        }
        return pins.contains("tenstorrent/tt-metal") && git.succeeds("cat-file", "-e", commit + ":env/activate")
                ? Optional.of("tt-mlir")
                : Optional.empty();
    }

    /** Where another machine can get its commits: origin, or else its only remote, or else this same path. */
    public String remote() throws IOException {
        List<String> remotes = git.text("remote").lines().toList();
        if (!remotes.contains("origin") && remotes.size() != 1) {
            return root.toString();
        }
        return git.text("config", "--get", "remote." + (remotes.size() == 1 ? remotes.get(0) : "origin") + ".url");
    }

    /** The paths that differ from where HEAD and a ref parted, with uncommitted and new files. */
    public List<String> changesSince(String ref) throws IOException {
        Git.Exit base = git.attempt("merge-base", "HEAD", resolve("--changed-since", ref));
        if (!base.ok()) {
            throw new BadInputException("--changed-since " + ref
                    + " has no history in common with HEAD; if this clone is shallow, fetch more of it");
        }
        return Stream.of(
                        git.paths("diff", "-z", "--name-only", "--no-renames", base.text(), "--"),
                        git.paths("ls-files", "-z", "--others", "--exclude-standard"))
                .flatMap(List::stream)
                .toList();
    }

    public boolean hasUncommittedFiles() throws IOException {
        return !git.text("status", "--porcelain", "--ignore-submodules").isEmpty();
    }
}
