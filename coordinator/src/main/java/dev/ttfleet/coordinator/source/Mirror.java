package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.job.SourceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One bare repository that follows a remote. Changes take turns; reads need no lock. It appears under its name only
 * once its first fetch is whole, and only {@link MirrorEviction} prunes it.
 */
final class Mirror {
    static final String REMOTE_HEAD = "refs/ttfleet/remote/HEAD";

    static final String KEPT = "refs/ttfleet/kept/";
    private static final String QUARANTINE = "incoming-";
    private static final String ADDRESS_FILE = "ttfleet-remote";
    private static final Duration FETCH_LIMIT = Duration.ofHours(2);

    /** HEAD is a pattern so that a remote without one is no error. */
    private static final List<String> LISTED = List.of(
            "+refs/heads/*:refs/heads/*",
            "+refs/tags/*:refs/tags/*",
            "+refs/remotes/*:refs/remotes/*",
            "+HEAD*:" + REMOTE_HEAD + "*");

    private static final List<String> PULL_REQUESTS =
            List.of("+refs/pull/*/head:refs/pull/*/head", "+refs/merge-requests/*/head:refs/merge-requests/*/head");

    /** A fetch lands as one pack, so that a commit is never there without its files. */
    private static final String CONFIG = """
            [core]
            hooksPath = /dev/null
            fsync = added,reference
            [fetch]
            unpackLimit = 1
            [gc]
            pruneExpire = never
            autoDetach = false
            [maintenance]
            autoDetach = false
            [http]
            lowSpeedLimit = 1
            lowSpeedTime = 300
            [uploadpack]
            allowAnySHA1InWant = true
            allowFilter = true
            """;

    private final String name;
    private final Path folder;
    private final ObjectReader objects;
    private final ReentrantLock changing = new ReentrantLock();

    /** When this process last kept each commit, on the steady clock. */
    private final Map<String, Instant> kept = new ConcurrentHashMap<>();

    private volatile Instant lastUse = Instant.MIN;
    private boolean swept;

    Mirror(Path root, String name) {
        this.name = name;
        this.folder = root.resolve(name + ".git");
        this.objects = new ObjectReader(git());
    }

    String name() {
        return name;
    }

    boolean exists() {
        return Files.isDirectory(folder);
    }

    Git git() {
        return gitIn(folder);
    }

    Path folder() {
        return folder;
    }

    /** The right to change the mirror. */
    interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    /** Waits for the change that is under way, or until an interrupt. */
    Turn takeTurn() throws InterruptedIOException {
        try {
            changing.lockInterruptibly();
            return changing::unlock;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("stopped while another fetch ran");
        }
    }

    /** Empty while a change is under way. */
    Optional<Turn> tryTurn() {
        return changing.tryLock() ? Optional.of(changing::unlock) : Optional.empty();
    }

    void noteUse() {
        lastUse = SteadyClock.SYSTEM.instant();
    }

    boolean usedSince(Instant time) {
        return lastUse.isAfter(time);
    }

    boolean keptSince(String commit, Instant time) {
        return kept.getOrDefault(commit, Instant.MIN).isAfter(time);
    }

    /** Lets go of commits. The caller has the turn. */
    void release(Collection<String> commits) throws IOException {
        removeLeftovers();
        kept.keySet().removeAll(commits);
        String commands =
                commits.stream().map(it -> "delete " + KEPT + it + "\n").collect(Collectors.joining());
        git().withInput(commands.getBytes(StandardCharsets.UTF_8)).run("update-ref", "--stdin");
    }

    /** The caller has the turn. */
    void delete() throws IOException {
        objects.close();
        kept.clear();
        Folders.delete(draft());
        if (exists()) {
            Folders.delete(Files.move(folder, draft(), StandardCopyOption.ATOMIC_MOVE));
        }
    }

    private Path draft() {
        return folder.resolveSibling(name + ".new");
    }

    /** A new folder in the mirror, for objects that are yet to be checked. */
    Path newQuarantine() throws IOException {
        try (var turn = takeTurn()) {
            removeLeftovers();
            return Files.createTempDirectory(folder, QUARANTINE);
        }
    }

    ObjectReader objects() {
        return objects;
    }

    /** The remote as it was last fetched from, credentials included. */
    Remote remote() throws IOException {
        return Remote.of(Files.readString(folder.resolve(ADDRESS_FILE)), null);
    }

    /** Resolves a ref as of the last fetch, and asks the remote only if it is unknown. */
    String freezeKnown(Remote remote, Revision ref) throws IOException {
        return freeze(remote, ref, ref.unlistedRef().isEmpty());
    }

    /** Resolves a ref, and keeps its commit. It fetches first unless the ref {@code mayBeKnown} and is. */
    String freeze(Remote remote, Revision ref, boolean mayBeKnown) throws IOException {
        noteUse();
        Optional<String> known = mayBeKnown && exists() ? resolve(ref) : Optional.empty();
        String commit = known.isPresent() ? known.get() : fetchAndResolve(remote, ref);
        if (kept.replace(commit, SteadyClock.SYSTEM.instant()) == null) {
            keep(commit);
        }
        return commit;
    }

    void keep(String commit) throws IOException {
        try (var turn = takeTurn()) {
            removeLeftovers();
            git().run("update-ref", KEPT + commit, commit);
            kept.put(commit, SteadyClock.SYSTEM.instant());
        }
    }

    private String fetchAndResolve(Remote remote, Revision ref) throws IOException {
        try (var turn = takeTurn()) {
            refresh(remote);
            Optional<String> unlisted = ref.unlistedRef();
            if (unlisted.isPresent()) {
                Git.Exit exit = fetch(folder, remote, List.of("+" + unlisted.get() + ":" + unlisted.get()));
                if (!exit.ok()) {
                    throw SourceException.ofRef("cannot fetch " + ref + " from " + remote + ": " + reason(exit));
                }
            }
            Optional<String> commit = resolve(ref);
            if (commit.isEmpty()
                    && ref.isCommitId()
                    && fetch(folder, remote, List.of(ref.name())).ok()) {
                commit = resolve(ref);
            }
            if (commit.isEmpty() && ref.mayBeShortId()) {
                check(fetch(folder, remote, PULL_REQUESTS), remote);
                commit = resolve(ref);
            }
            if (commit.isEmpty()) {
                throw SourceException.ofRef(whyUnknown(remote, ref));
            }
            return commit.get();
        }
    }

    Optional<String> resolve(Revision ref) throws IOException {
        for (String candidate : ref.candidates()) {
            Git.Exit exit = git().attempt("rev-parse", "--verify", "--quiet", candidate);
            if (exit.ok()) {
                return Optional.of(exit.text());
            }
        }
        return Optional.empty();
    }

    private String whyUnknown(Remote remote, Revision ref) throws IOException {
        if (ref.toString().equals("HEAD")) {
            return remote + " has no default branch; commit to it, or name a ref";
        }
        if (ref.mayBeShortId()
                && git().attempt("rev-parse", "--verify", ref.name() + "^{commit}")
                        .error()
                        .contains("is ambiguous")) {
            return "several objects of " + remote + " start with " + ref.name() + "; give more digits";
        }
        List<String> names = git().text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/tags")
                .lines()
                .toList();
        return remote + " has no branch, tag or commit " + ref
                + Nearest.to(ref.name(), names)
                        .filter(it -> !it.equals(ref.name()))
                        .map(it -> "; did you mean " + it + "?")
                        .orElse("; has it been pushed?");
    }

    private void refresh(Remote remote) throws IOException {
        if (remote.isUpload()) {
            throw SourceException.ofRef(
                    remote + " has only the commits that were sent to it; name one that the checkout has");
        }
        if (exists()) {
            removeLeftovers();
            // A fetch that was ended with its client leaves its pack half-written.
            for (Path file : Folders.children(folder.resolve("objects/pack"))) {
                if (String.valueOf(file.getFileName()).startsWith("tmp_")) {
                    Files.deleteIfExists(file);
                }
            }
            check(fetch(folder, remote, LISTED), remote);
            remember(folder, remote);
        } else {
            create(remote, true);
        }
    }

    /** Makes the mirror unless it exists: with what the remote has, or else empty. */
    void create(Remote remote, boolean fetched) throws IOException {
        try (var turn = takeTurn()) {
            if (exists()) {
                return;
            }
            Path draft = draft();
            try {
                Folders.delete(draft);
                Files.createDirectories(draft);
                Git.in(draft).run("init", "--quiet", "--bare", "--template=");
                Files.writeString(draft.resolve("config"), CONFIG, StandardOpenOption.APPEND);
                if (fetched) {
                    check(fetch(draft, remote, LISTED), remote);
                }
                remember(draft, remote);
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Folders.delete(draft);
            }
        }
    }

    private static void remember(Path repository, Remote remote) throws IOException {
        Path file = repository.resolve(ADDRESS_FILE);
        if (!Files.exists(file) || !Files.readString(file).equals(remote.url())) {
            AtomicFile.writeDurably(file, remote.url().getBytes(StandardCharsets.UTF_8));
        }
    }

    /** A git that was killed with the last coordinator leaves locks that would block every later change. */
    private void removeLeftovers() throws IOException {
        if (swept) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(it -> it.toString().matches(".*(\\.lock|/objects/pack/tmp_[^/]*|/gc\\.pid)"))
                    .toList()) {
                Files.deleteIfExists(file);
            }
        }
        for (Path child : Folders.children(folder)) {
            if (String.valueOf(child.getFileName()).startsWith(QUARANTINE)) {
                Folders.delete(child);
            }
        }
        swept = true;
    }

    private static Git.Exit fetch(Path repository, Remote remote, List<String> refspecs) throws IOException {
        String depth = Files.exists(repository.resolve("shallow")) ? "--unshallow" : "--update-shallow";
        var command = new ArrayList<>(List.of(
                "fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules", depth, "--", remote.url()));
        command.addAll(refspecs);
        return gitIn(repository).withTimeout(FETCH_LIMIT).attempt(command.toArray(String[]::new));
    }

    private static void check(Git.Exit exit, Remote remote) {
        if (!exit.ok() && exit.error().contains("mismatched algorithms")) {
            throw new SourceException(remote + " " + Git.NOT_SHA1);
        }
        if (!exit.ok()) {
            String hint = exit.error().contains("promisor") || exit.error().contains("lazy fetching")
                    ? "; a partial clone lacks files to serve, so name its origin, or send it with --send"
                    : "";
            throw new SourceException("the coordinator cannot fetch " + remote + ": " + reason(exit) + hint);
        }
    }

    private static String reason(Git.Exit exit) {
        String said = exit.error().replaceFirst("(?s)\\s*Please make sure you have the correct access.*", "");
        return said.replace("fatal: ", "").replaceAll("\\s*\\n\\s*", "; ");
    }

    /** The folder is named outright, lest git take a damaged mirror for a part of some repository above it. */
    private static Git gitIn(Path repository) {
        return Git.in(repository).withEnv(Map.of("GIT_DIR", repository.toString()));
    }
}
