package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.text.PathGlob;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.job.Patches;
import dev.ttfleet.coordinator.job.Rewrites;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Source code from a folder of mirrors, which one process owns. Any thread may call. */
public final class GitSources implements Sources, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GitSources.class);
    private static final Duration HOST_LIMIT = Duration.ofMinutes(2);

    private final Mirrors mirrors;
    private final Submodules submodules;
    private final HostFiles hosts;
    private final Patches patches;
    private final Carryover carryover;
    private final @Nullable Path base;

    private GitSources(
            Mirrors mirrors,
            Submodules submodules,
            HostFiles hosts,
            Patches patches,
            Carryover carryover,
            @Nullable Path base) {
        this.carryover = carryover;
        this.patches = patches;
        this.mirrors = mirrors;
        this.submodules = submodules;
        this.hosts = hosts;
        this.base = base;
    }

    /** The folder is made when the first mirror is. */
    public static GitSources open(Path folder, HostFiles hosts) {
        var mirrors = new Mirrors(folder);
        return new GitSources(mirrors, new Submodules(mirrors), hosts, Patches.NONE, Carryover.NONE, null);
    }

    /** The same mirrors, with what the store holds for planners. */
    public GitSources with(Patches cache, Carryover stored) {
        return new GitSources(mirrors, submodules, hosts, cache, stored, base);
    }

    @Override
    public Carryover carryover() {
        return carryover;
    }

    @Override
    public Patches patches() {
        return patches;
    }

    @Override
    public Rewrites rewrites() {
        return new MirrorRewrites(mirrors, submodules);
    }

    /** The same mirrors, for a job file whose relative repository paths count from a folder. */
    public Sources relativeTo(Path folder) {
        return new GitSources(mirrors, submodules, hosts, patches, carryover, folder.toAbsolutePath());
    }

    @Override
    public Checkout freeze(String repo, String ref) {
        Checkout checkout = mirrored(repo, ref, Revision::isCommitId);
        return orExplain("cannot mirror " + checkout.repo(), () -> {
            submodules.mirrorAll(checkout);
            return checkout;
        });
    }

    @Override
    public Checkout freezeFirst(String repo, String ref) {
        Checkout checkout = mirrored(repo, ref, revision -> false);
        return freeze(checkout, checkout.commit());
    }

    private Checkout mirrored(String repo, String ref, Predicate<Revision> mayBeKnown) {
        Remote remote = Remote.of(repo, base);
        Revision revision = Revision.of(ref);
        Mirror mirror = mirrors.of(remote);
        return orExplain(
                "cannot mirror " + remote,
                () -> new Checkout(
                        remote.toString(), mirror.name(), mirror.freeze(remote, revision, mayBeKnown.test(revision))));
    }

    @Override
    public Checkout freeze(Checkout sibling, String ref) {
        Revision revision = Revision.of(ref);
        Mirror mirror = mirrors.of(sibling);
        Checkout checkout = orExplain(
                "cannot mirror " + sibling.repo(), () -> sibling.at(mirror.freezeKnown(mirror.remote(), revision)));
        try {
            submodules.mirrorAll(checkout);
        } catch (IOException | SourceException e) {
            // An old commit's submodule may be gone for good. That spoils the commit's own units, not the whole job.
            LOG.warn("The submodules of {} are not all mirrored: {}", checkout.commit(), e.getMessage());
        }
        return checkout;
    }

    @Override
    public Optional<byte[]> read(Source source, String path) {
        Checkout checkout = source.checkout();
        if (checkout == null) {
            return readAll(source, List.of(path)).get(0);
        }
        return orExplain(
                "cannot read " + path + " in " + checkout.repo(),
                () -> new TreeFiles(mirrors, submodules).read(checkout, path));
    }

    @Override
    public List<Optional<byte[]>> readAll(Source source, List<String> paths) {
        HostPath tree = source.hostPath();
        if (tree == null) {
            return Sources.super.readAll(source, paths);
        }
        List<CompletableFuture<Optional<byte[]>>> asked =
                paths.stream().map(path -> hosts.read(tree.path(), path)).toList();
        return asked.stream().map(answer -> await(answer, tree.path())).toList();
    }

    @Override
    public List<String> files(Checkout checkout, String glob) {
        return orExplain(
                        "cannot list the files of " + checkout.repo(),
                        () -> mirrors.of(checkout)
                                .git()
                                .paths("ls-tree", "-r", "-z", "--name-only", Revision.commitId(checkout.commit())))
                .stream()
                .filter(PathGlob.compile(glob)::matches)
                .toList();
    }

    @Override
    public List<Commit> history(Checkout tip, List<String> excluded, boolean firstParent) {
        return orExplain(
                "cannot read the history of " + tip.repo(),
                () -> new History(mirrors.of(tip)).between(tip.commit(), excluded, firstParent));
    }

    @Override
    public Commit commit(Checkout checkout) {
        return orExplain(
                "cannot read the history of " + checkout.repo(),
                () -> new History(mirrors.of(checkout)).one(checkout.commit()));
    }

    @Override
    public List<String> mergeBases(Checkout checkout, String other) {
        return orExplain(
                "cannot read the history of " + checkout.repo(),
                () -> new History(mirrors.of(checkout)).mergeBases(checkout.commit(), other));
    }

    @Override
    public List<String> changes(Checkout checkout, String other) {
        return orExplain(
                "cannot read the history of " + checkout.repo(),
                () -> mirrors.of(checkout)
                        .git()
                        .paths(
                                "diff-tree",
                                "-r",
                                "-z",
                                "--name-only",
                                Revision.commitId(other),
                                Revision.commitId(checkout.commit())));
    }

    /** A commit's direct submodules, which are mirrored first if they are not yet. */
    public List<Submodule> submodules(String mirror, String commit) {
        return orExplain(
                "cannot list the submodules of " + commit, () -> submodules.of(new Checkout(mirror, mirror, commit)));
    }

    @Override
    public void fetchLfs(Checkout checkout) {
        orExplain("cannot get the Git LFS files of " + checkout.repo(), () -> {
            new LfsStore(mirrors.of(checkout)).fetch(checkout.commit());
            submodules.of(checkout).forEach(it -> fetchLfs(it.checkout()));
            return checkout;
        });
    }

    /** The content of one of a commit's Git LFS files, which is fetched first if need be. */
    public Path lfsObject(String mirror, String commit, String oid) {
        return orExplain(
                "cannot get the Git LFS files of " + commit,
                () -> new LfsStore(mirrors.of(new Checkout(mirror, mirror, commit))).object(commit, oid));
    }

    @Override
    public void keepOnly(Set<String> ids, Duration grace) {
        new MirrorEviction(mirrors, submodules, grace).apply(ids);
    }

    public Uploads uploads() {
        return new Uploads(mirrors);
    }

    /** Empty if there is no such mirror. */
    public Optional<UploadPack> uploadPack(String mirror) {
        return mirrors.find(mirror).map(it -> new UploadPack(it.git()));
    }

    @Override
    public void close() {
        mirrors.close();
    }

    private static Optional<byte[]> await(CompletableFuture<Optional<byte[]>> answer, String root) {
        try {
            return answer.get(HOST_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new SourceException(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        } catch (TimeoutException e) {
            throw new SourceException("no host answered for " + root + "; is an agent running?");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SourceException("stopped while a host read " + root);
        }
    }

    private interface Question<T> {
        T ask() throws IOException;
    }

    private static <T> T orExplain(String failure, Question<T> question) {
        try {
            return question.ask();
        } catch (IOException e) {
            throw new SourceException(failure + ": " + e.getMessage());
        }
    }
}
