package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.git.GitException;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.store.Drafts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes commits that clients send into the mirrors. Nothing but objects is taken: no branch or tag ever moves. */
public final class Uploads {
    private static final Logger LOG = LoggerFactory.getLogger(Uploads.class);
    private static final Duration LIMIT = Duration.ofHours(1);

    private final Mirrors mirrors;

    Uploads(Mirrors mirrors) {
        this.mirrors = mirrors;
    }

    /** Where a pack may be written before it is {@linkplain #receive received}. */
    public Path newPackFile() throws IOException {
        return Drafts.newFile(mirrors.root());
    }

    public Upload.Lack lack(String repo, List<String> objects) throws IOException {
        Mirror mirror = open(repo);
        return new Upload.Lack(missing(mirror.git(), objects), shallowOf(mirror));
    }

    /** A new mirror starts from its remote if it can, which spares the client the history and brings the tags. */
    private Mirror open(String repo) throws IOException {
        Remote remote = Remote.of(repo, null);
        Mirror mirror = mirrors.of(remote);
        mirror.noteUse();
        if (!mirror.exists()) {
            try {
                mirror.create(remote, !remote.isUpload());
            } catch (SourceException e) {
                LOG.info("The mirror of {} starts empty: {}", remote, e.getMessage());
                mirror.create(remote, false);
            }
        }
        return mirror;
    }

    /**
     * Adds a pack, which may be empty, and keeps the commits. The pack waits apart until all that they need is seen to
     * be there, so a commit in a mirror is always whole.
     *
     * @param shallow the commits whose parents the client lacks too
     */
    public void receive(String repo, List<String> commits, List<String> shallow, Path pack) throws IOException {
        Stream.concat(commits.stream(), shallow.stream()).forEach(Revision::commitId);
        Mirror mirror = open(repo);
        Path apart = mirror.newQuarantine();
        try {
            Path file = Files.createDirectory(apart.resolve("pack")).resolve("sent.pack");
            Files.move(pack, file);
            Git git = mirror.git()
                    .withTimeout(LIMIT)
                    .withEnv(Map.of(
                            "GIT_OBJECT_DIRECTORY",
                            apart.toString(),
                            "GIT_SHALLOW_FILE",
                            apart.resolve("shallow").toString()));
            Files.writeString(Files.createDirectory(apart.resolve("info")).resolve("alternates"), "../objects\n");
            String name = Files.size(file) == 0 ? null : git.text("index-pack", file.toString());
            try (var turn = mirror.takeTurn()) {
                List<String> ends = ends(
                        git,
                        Stream.concat(shallowOf(mirror).stream(), shallow.stream())
                                .distinct()
                                .toList());
                Files.write(apart.resolve("shallow"), ends);
                var tips = new ArrayList<>(commits);
                tips.addAll(shallowOf(mirror));
                git.withInput(lines(tips)).run("rev-list", "--quiet", "--objects", "--stdin", "--not", "--all");
                admit(mirror, file, name, ends);
                for (String commit : commits) {
                    mirror.freezeKnown(mirror.remote(), Revision.of(commit));
                }
                // Each upload is a pack, and a mirror that nothing is fetched into is never tidied otherwise.
                if (name != null && !mirror.git().withTimeout(LIMIT).succeeds("gc", "--auto", "--quiet")) {
                    LOG.warn("Cannot tidy the mirror {}", mirror.name());
                }
            }
        } catch (GitException e) {
            throw new SourceException("the upload is damaged or not whole; send it again: " + e.getMessage());
        } finally {
            Folders.delete(apart);
        }
    }

    /** In this order, a crash leaves no commit whose missing parents are not accounted for. */
    private static void admit(Mirror mirror, Path pack, @Nullable String name, List<String> ends) throws IOException {
        setShallow(
                mirror,
                Stream.concat(shallowOf(mirror).stream(), ends.stream())
                        .distinct()
                        .toList());
        if (name != null) {
            Path folder = Files.createDirectories(mirror.folder().resolve("objects/pack"));
            for (String ending : List.of(".pack", ".idx")) {
                Path file = pack.resolveSibling("sent" + ending);
                try (FileChannel channel = FileChannel.open(file)) {
                    channel.force(true);
                }
                Files.move(file, folder.resolve("pack-" + name + ending), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        setShallow(mirror, ends);
    }

    /** Those of some commits that are here, and lack a parent. */
    private static List<String> ends(Git git, List<String> candidates) throws IOException {
        var ends = new ArrayList<String>();
        for (String commit : candidates) {
            List<String> parents = git.attempt("cat-file", "commit", commit)
                    .text()
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .filter(line -> line.startsWith("parent "))
                    .map(line -> line.substring("parent ".length()))
                    .toList();
            if (!missing(git, parents).isEmpty()) {
                ends.add(commit);
            }
        }
        return ends;
    }

    private static List<String> shallowOf(Mirror mirror) throws IOException {
        Path file = mirror.folder().resolve("shallow");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    private static void setShallow(Mirror mirror, List<String> commits) throws IOException {
        Path file = mirror.folder().resolve("shallow");
        if (commits.isEmpty()) {
            Files.deleteIfExists(file);
        } else if (!commits.equals(shallowOf(mirror))) {
            AtomicFile.writeDurably(file, lines(commits));
        }
    }

    private static List<String> missing(Git git, List<String> ids) throws IOException {
        ids.forEach(Revision::commitId);
        return git.withInput(lines(ids))
                .text("cat-file", "--batch-check=%(objectname)")
                .lines()
                .filter(line -> line.endsWith(" missing"))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }

    private static byte[] lines(List<String> items) {
        return items.stream().map(it -> it + "\n").collect(Collectors.joining()).getBytes(StandardCharsets.UTF_8);
    }

    /** Notes that commits of the submodule at a path of {@code parent} were uploaded as {@code repo}. */
    public void place(String repo, String parent, String path) throws IOException {
        Mirror outer = open(parent);
        try (var turn = outer.takeTurn()) {
            var known = new LinkedHashSet<>(notes(outer, path));
            if (known.add(Remote.of(repo, null).toString())) {
                AtomicFile.writeDurably(note(outer, path), lines(List.copyOf(known)));
            }
        }
    }

    /** The repository that a submodule's commit was uploaded as, if it was. */
    Optional<Remote> holderOf(Mirror parent, String path, String commit) throws IOException {
        for (String repo : notes(parent, path)) {
            Remote remote = Remote.of(repo, null);
            Mirror mirror = mirrors.of(remote);
            if (mirror.exists() && missing(mirror.git(), List.of(commit)).isEmpty()) {
                return Optional.of(remote);
            }
        }
        return Optional.empty();
    }

    private static List<String> notes(Mirror parent, String path) throws IOException {
        return Files.exists(note(parent, path)) ? Files.readAllLines(note(parent, path)) : List.of();
    }

    private static Path note(Mirror parent, String path) {
        return parent.folder().resolve("ttfleet-submodules").resolve(DigestUtils.sha256Hex(path));
    }
}
