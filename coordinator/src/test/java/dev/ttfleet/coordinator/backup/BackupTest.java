package dev.ttfleet.coordinator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.source.Repository;
import dev.ttfleet.coordinator.store.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final Listening LOOPBACK = new Listening("127.0.0.1", null, 0, 0, null, null);
    private static final Instant NOW = Instant.parse("2027-01-02T03:04:05Z");

    @TempDir
    Path root;

    private Path data;

    @BeforeEach
    void makeADataFolder() throws IOException {
        data = Files.createDirectory(root.resolve("data"));
        Access.open(data, LOOPBACK).close();
    }

    private void write(String name, String text) throws IOException {
        AtomicFile.write(data.resolve(name), text.getBytes(StandardCharsets.UTF_8));
    }

    private Path restored(boolean logs) throws IOException {
        Path elsewhere = Files.createTempDirectory(root, "restored");
        Restore.into(elsewhere, Path.of(Backup.take(data, root, logs, NOW).file()), NOW);
        return elsewhere;
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void holdsWhatWasCommittedWhileAWriterIsAtWork() throws IOException {
        String token = Files.readString(data.resolve("admin.token"));
        Path copy;
        try (Database live = Database.open(data.resolve("ttfleet.db"))) {
            live.update("INSERT INTO drained_boards VALUES ('committed')");
            live.begin();
            live.update("INSERT INTO drained_boards VALUES ('not yet')");
            copy = restored(true);
            live.commit();
        }

        try (Database database = Database.open(copy.resolve("ttfleet.db"));
                Access access = Access.open(copy, LOOPBACK)) {
            assertThat(database.query("SELECT board FROM drained_boards", row -> row.getString(1)))
                    .containsExactly("committed");
            assertThat(access.tokens().check(token)).isPresent();
            assertThat(copy.resolve("admin.token")).hasContent(token);
        }
        assertThat(List.of(mode(root.resolve("ttfleet-20270102T030405Z.tar.gz")), mode(copy.resolve("ca.key"))))
                .containsOnly("rw-------");
        assertThat(Folders.children(root)).noneMatch(it -> it.toString().contains(".ttfleet-backup"));
    }

    @Test
    void keepsLogsWithTheirAgeUnlessTheyAreLeftOut() throws IOException {
        String artefact = "logs/jobs/1-abcd/artefacts/2/" + "a folder/".repeat(30) + "dump.tmp";
        write(artefact, "bytes");
        write("logs/jobs/half-sent.tmp", "by");
        write("reports/1-abcd/report.md", "# Found");
        FileTime old = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));
        Files.setLastModifiedTime(data.resolve("logs/jobs/1-abcd"), old);

        Path whole = restored(true);
        assertThat(whole.resolve(artefact)).hasContent("bytes");
        assertThat(whole.resolve("logs/jobs/half-sent.tmp")).doesNotExist();
        assertThat(Files.getLastModifiedTime(whole.resolve("logs/jobs/1-abcd"))).isEqualTo(old);

        Path slim = restored(false);
        assertThat(slim.resolve("logs")).doesNotExist();
        assertThat(slim.resolve("reports/1-abcd/report.md")).hasContent("# Found");
    }

    @Test
    void aMirrorThatIsRepackedMeanwhileComesOutWhole() throws IOException {
        Repository work = Repository.create(root.resolve("work"));
        Path mirror = Files.createDirectories(data.resolve("mirrors/op.git"));
        Git.in(mirror).run("init", "--quiet", "--bare", "--template=");
        String first = work.commit("file", "first");
        work.git("push", "--quiet", mirror.toString(), "HEAD:refs/ttfleet/kept/" + first);
        write("mirrors/op.git/incoming-1/pack/sent.pack", "unchecked");
        write("mirrors/op.git/refs/heads/main.lock", "");
        write("mirrors/op.git/ttfleet-remote", "upload://1/op");
        var stop = new AtomicBoolean();
        CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
            try {
                for (int i = 0; !stop.get(); i++) {
                    String commit = work.commit("file", "v" + i);
                    work.git("push", "--quiet", mirror.toString(), "HEAD:refs/ttfleet/kept/" + commit);
                    Git.in(mirror).run("gc", "--quiet", "--prune=never");
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        try {
            for (int i = 0; i < 12; i++) {
                Path copy = restored(false).resolve("mirrors/op.git");
                Git git = Git.in(copy).withEnv(Map.of("GIT_DIR", copy.toString()));
                git.run("fsck", "--full");
                assertThat(git.text("show", "refs/ttfleet/kept/" + first + ":file"))
                        .isEqualTo("first");
                assertThat(copy.resolve("ttfleet-remote")).hasContent("upload://1/op");
                assertThat(List.of(copy.resolve("incoming-1"), copy.resolve("refs/heads/main.lock")))
                        .noneMatch(Files::exists);
            }
        } finally {
            stop.set(true);
            churn.join();
        }
    }

    @Test
    void replacesNothingButAnEarlierBackup() throws IOException {
        write("logs/jobs/1-abcd/1.log", "line");
        Path notes = Files.writeString(root.resolve("notes.txt"), "mine");

        assertThatThrownBy(() -> Backup.take(data, notes, true, NOW)).hasMessageContaining("is no backup");
        assertThatThrownBy(() -> Backup.take(data, data.resolve("logs"), true, NOW))
                .hasMessageContaining("part of its own backup");
        assertThatThrownBy(() -> Backup.take(root, root, true, NOW)).hasMessageEndingWith("it has no ttfleet.db");
        assertThatThrownBy(() -> Backup.take(data, root.resolve("no/such"), true, NOW))
                .hasMessageContaining("is not a folder");
        assertThat(notes).hasContent("mine");
    }
}
