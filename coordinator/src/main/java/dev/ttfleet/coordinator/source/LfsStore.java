package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.stream.Stream;

/** A mirror's Git LFS files, which git-lfs fetches from its remote. */
final class LfsStore {
    private static final Duration FETCH_LIMIT = Duration.ofHours(2);

    private final Mirror mirror;

    LfsStore(Mirror mirror) {
        this.mirror = mirror;
    }

    /** A commit that gives no file to Git LFS needs no git-lfs. */
    void fetch(String commit) throws IOException {
        String id = Revision.commitId(commit);
        Git git = mirror.git().withTimeout(FETCH_LIMIT);
        if (!git.succeeds("grep", "-q", "-E", "^[^#]*filter=lfs", id, "--", ":(glob)**/.gitattributes")) {
            return;
        }
        if (!git.succeeds("lfs", "version")) {
            throw new IOException("git-lfs is not installed on the coordinator");
        }
        Remote remote = mirror.remote();
        if (remote.isUpload()) {
            throw new IOException("they are not sent with a checkout, and this one has no origin to fetch them from");
        }
        String url = remote.folder().map(it -> "file://" + it).orElse(remote.url());
        git.run(
                "-c",
                "remote.origin.url=" + url,
                "-c",
                "lfs.storage=lfs",
                "lfs",
                "fetch",
                "--include=",
                "--exclude=",
                "origin",
                id);
    }

    Path object(String commit, String oid) throws IOException {
        if (!oid.matches("[0-9a-f]{64}")) {
            throw new IOException("an object's id is 64 hexadecimal digits");
        }
        Path file =
                mirror.folder().resolve("lfs/objects/" + oid.substring(0, 2) + "/" + oid.substring(2, 4) + "/" + oid);
        if (!Files.exists(file)) {
            fetch(commit);
        }
        if (!Files.exists(file)) {
            throw new IOException("it has no object " + oid);
        }
        return file;
    }

    /** Deletes the files that none of these commits has, and that were fetched before a time. They can be fetched again. */
    void keepOnly(Collection<String> commits, Instant before) throws IOException {
        Path objects = mirror.folder().resolve("lfs/objects");
        if (!Files.isDirectory(objects)) {
            return;
        }
        var needed = new HashSet<String>();
        for (String commit : commits) {
            mirror.git()
                    .text("lfs", "ls-files", "--long", commit)
                    .lines()
                    .forEach(line -> needed.add(line.split(" ", 2)[0]));
        }
        try (Stream<Path> files = Files.walk(objects)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!needed.contains(String.valueOf(file.getFileName()))
                        && Files.getLastModifiedTime(file).toInstant().isBefore(before)) {
                    Files.delete(file);
                }
            }
        }
    }
}
