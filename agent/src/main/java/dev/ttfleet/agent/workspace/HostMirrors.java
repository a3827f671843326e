package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** This host's copies of the coordinator's mirrors. Each fetched commit keeps a branch, so none is ever pruned. */
final class HostMirrors {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]*");
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");
    private static final Duration FETCH_LIMIT = Duration.ofHours(2);

    /** A user's settings, such as {@code core.autocrlf} or a hook, must not change what a checkout holds. */
    private static final Map<String, String> NO_USER_CONFIG =
            Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1");

    private final Path folder;
    private final Origin origin;
    private final Map<String, Lock> locks = new ConcurrentHashMap<>();

    HostMirrors(Path folder, Origin origin) {
        this.folder = folder;
        this.origin = origin;
    }

    static Git git(Path repository) {
        return Git.in(repository).withEnv(NO_USER_CONFIG).withTimeout(Duration.ofHours(1));
    }

    /** The mirror, once it holds the commit and its history. */
    Path fetch(Checkout checkout) throws IOException, InterruptedException {
        if (!NAME.matcher(checkout.mirror()).matches()
                || !COMMIT.matcher(checkout.commit()).matches()) {
            throw new IOException(
                    "not a mirror and a full SHA-1 commit id: " + checkout.mirror() + " " + checkout.commit());
        }
        Path mirror = folder.resolve(checkout.mirror());
        String branch = "refs/heads/ttfleet/" + checkout.commit();
        if (Files.exists(mirror.resolve(branch))) {
            return mirror;
        }
        var lock = locks.computeIfAbsent(checkout.mirror(), name -> new ReentrantLock());
        lock.lockInterruptibly();
        try {
            Git git = git(mirror).withEnv(Map.of("GIT_DIR", mirror.toString()));
            if (!Files.isDirectory(mirror.resolve("objects"))) {
                Files.createDirectories(mirror);
                git.run("init", "-q", "--bare", "--template=", "--object-format=sha1");
            }
            Files.deleteIfExists(mirror.resolve(branch + ".lock"));
            if (git.succeeds("rev-list", "--quiet", "--objects", checkout.commit(), "--not", "--all")) {
                git.run("update-ref", branch, checkout.commit());
            } else {
                git.withEnv(origin.gitEnvironment())
                        .withTimeout(FETCH_LIMIT)
                        .run(
                                "-c",
                                "gc.autoDetach=false",
                                "fetch",
                                "-q",
                                "--update-shallow",
                                "--",
                                origin.url(checkout.mirror()),
                                "+" + checkout.commit() + ":" + branch);
            }
            return mirror;
        } finally {
            lock.unlock();
        }
    }

    /** The content of a commit's Git LFS file. */
    Path lfsObject(Checkout checkout, String oid, String name) throws IOException {
        Path file = folder.resolve(checkout.mirror()).resolve("lfs").resolve(oid);
        if (Files.exists(file)) {
            return file;
        }
        Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "draft", "");
        try (var in = new DigestInputStream(origin.lfsObject(checkout, oid), DigestUtils.getSha256Digest())) {
            Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
            if (!HexFormat.of().formatHex(in.getMessageDigest().digest()).equals(oid)) {
                throw new IOException("it does not match its pointer");
            }
            AtomicFile.sync(draft);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new IOException("cannot get the Git LFS file " + name + ": " + e.getMessage(), e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    List<Submodule> submodules(Checkout checkout) throws IOException {
        boolean any =
                git(folder.resolve(checkout.mirror())).succeeds("cat-file", "-e", checkout.commit() + ":.gitmodules");
        return any ? origin.submodules(checkout) : List.of();
    }

    /** The commits that lie between two of one mirror; the most possible where git cannot say. */
    int distance(Checkout from, Checkout to) throws IOException {
        Git.Exit count =
                git(folder.resolve(to.mirror())).attempt("rev-list", "--count", from.commit() + "..." + to.commit());
        return count.ok() ? Integer.parseInt(count.text()) : Integer.MAX_VALUE;
    }
}
