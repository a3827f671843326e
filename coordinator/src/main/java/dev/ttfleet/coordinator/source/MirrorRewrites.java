package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.Rewrites;
import dev.ttfleet.coordinator.job.SourceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes commits through a temporary index, so a mirror needs no work tree and calls need not take turns. */
final class MirrorRewrites implements Rewrites {
    private static final String NAME = "ttfleet";
    private static final String ADDRESS = "ttfleet@localhost";
    private static final String DATE = "1704067200 +0000";
    private static final Map<String, String> AUTHOR = Map.of(
            "GIT_AUTHOR_NAME",
            NAME,
            "GIT_AUTHOR_EMAIL",
            ADDRESS,
            "GIT_AUTHOR_DATE",
            DATE,
            "GIT_COMMITTER_NAME",
            NAME,
            "GIT_COMMITTER_EMAIL",
            ADDRESS,
            "GIT_COMMITTER_DATE",
            DATE);

    /** The operator's settings, such as signing or a way to treat white space, must not change what is made. */
    private static final Map<String, String> PLAIN =
            Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1", "GIT_LITERAL_PATHSPECS", "1");

    private final Mirrors mirrors;
    private final Submodules submodules;

    MirrorRewrites(Mirrors mirrors, Submodules submodules) {
        this.mirrors = mirrors;
        this.submodules = submodules;
    }

    private interface Work<T> {
        T with(Git git) throws IOException;
    }

    @Override
    public Optional<Checkout> known(Checkout sibling, String ref) {
        return in(sibling, git -> mirrors.of(sibling).resolve(Revision.of(ref)).map(sibling::at));
    }

    @Override
    public Optional<Checkout> submodule(Checkout checkout, String path) {
        return in(
                checkout,
                git -> submodules.of(checkout).stream()
                        .filter(it -> it.path().equals(path))
                        .map(Submodule::checkout)
                        .findFirst());
    }

    @Override
    public List<String> changedFiles(Checkout from, String to) {
        byte[] names =
                in(from, git -> git.bytes("diff-tree", "-r", "-z", "--name-only", id(from), Revision.commitId(to)));
        return Stream.of(new String(names, StandardCharsets.UTF_8).split("\0"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public String contentId(Checkout checkout) {
        return in(checkout, git -> git.text("rev-parse", id(checkout) + "^{tree}"));
    }

    @Override
    public Checkout write(Checkout base, String path, byte[] content) {
        return make(base, git -> {
                    String entry = git.text("ls-files", "--stage", "--", path);
                    if (!entry.startsWith("100")) {
                        throw new SourceException(path + " is not a plain file of " + base.repo());
                    }
                    String blob = git.withInput(content).text("hash-object", "-w", "--no-filters", "--stdin");
                    git.run("update-index", "--cacheinfo", entry.substring(0, entry.indexOf(' ')), blob, path);
                    return true;
                })
                .orElseThrow();
    }

    @Override
    public Checkout link(Checkout base, String path, String commit) {
        return make(base, git -> {
                    git.run("update-index", "--cacheinfo", "160000", Revision.commitId(commit), path);
                    return true;
                })
                .orElseThrow();
    }

    @Override
    public Optional<Checkout> pick(Checkout base, String from, String to, List<String> paths) {
        String[] command = Stream.concat(
                        Stream.of(
                                "diff-tree",
                                "-p",
                                "--binary",
                                "--full-index",
                                Revision.commitId(from),
                                Revision.commitId(to),
                                "--"),
                        paths.stream())
                .toArray(String[]::new);
        byte[] diff = in(base, git -> git.bytes(command));
        return diff.length == 0 ? Optional.of(base) : apply(base, diff);
    }

    @Override
    public Optional<Checkout> apply(Checkout base, String diff) {
        return apply(base, diff.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public Checkout overlay(Checkout base, String from, List<String> paths) {
        return make(base, git -> {
                    for (String path : paths) {
                        byte[] entries = git.bytes("ls-tree", "-r", "-z", Revision.commitId(from), "--", path);
                        if (entries.length == 0) {
                            throw new SourceException("commit " + from + " has no " + path);
                        }
                        git.withInput(entries).run("update-index", "-z", "--index-info");
                    }
                    return true;
                })
                .orElseThrow();
    }

    private Optional<Checkout> apply(Checkout base, byte[] diff) {
        return make(base, git -> git.withInput(diff).succeeds("apply", "--cached", "--3way", "--whitespace=nowarn"));
    }

    private Optional<Checkout> make(Checkout base, Work<Boolean> change) {
        return in(base, plain -> {
            Path scratch = Files.createTempDirectory("ttfleet-index-");
            try {
                Git git = plain.withEnv(
                        Map.of("GIT_INDEX_FILE", scratch.resolve("index").toString()));
                git.run("read-tree", id(base));
                if (!change.with(git)) {
                    return Optional.empty();
                }
                String tree = git.text("write-tree");
                if (tree.equals(contentId(base))) {
                    return Optional.of(base);
                }
                String commit = git.withEnv(AUTHOR)
                        .text("commit-tree", "-p", id(base), "-m", "Made by ttfleet for a build", tree);
                mirrors.of(base).keep(commit);
                return Optional.of(base.at(commit));
            } finally {
                Folders.delete(scratch);
            }
        });
    }

    private static String id(Checkout checkout) {
        return Revision.commitId(checkout.commit());
    }

    private <T> T in(Checkout checkout, Work<T> work) {
        try {
            return work.with(mirrors.of(checkout).git().withEnv(PLAIN));
        } catch (IOException e) {
            throw new SourceException("cannot work in the mirror of " + checkout.repo() + ": " + e.getMessage());
        }
    }
}
