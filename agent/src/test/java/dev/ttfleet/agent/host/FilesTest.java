package dev.ttfleet.agent.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.HostTree;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The journal's file, the data folder, and files of a tree on the host. */
class FilesTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path folder;

    private static Entry finished(String attempt) {
        return new Entry(
                null,
                new SyncRequest.Finished(attempt, Result.without(Outcome.INVALID, "two\nlines é", NOW)),
                null,
                null);
    }

    @Test
    void journalCutShortKeepsEveryWholeEntry() throws IOException {
        Path file = folder.resolve("journal");
        var card =
                new Card(new Board("a", "a", "h", "n150", "wormhole", null, false), List.of("0000:01:00.0"), Set.of());
        var quarantine = new BoardRecord.Quarantine(BoardRecord.Cause.SILENT, "why", NOW);
        var board = new Entry(
                null,
                null,
                null,
                new BoardRecord(
                        card,
                        true,
                        true,
                        new BoardRecord.Damage("why", "1", true),
                        1,
                        2,
                        quarantine,
                        true,
                        "o",
                        null,
                        null));
        long whole;
        try (var journal = new JournalFile(file)) {
            journal.replace(List.of(board));
            journal.append(List.of(finished("1")), true);
            whole = Files.size(file);
            journal.append(List.of(new Entry(null, null, "1", null)), false);
            assertThat(journal.read()).hasSize(3);
            byte[] all = Files.readAllBytes(file);
            for (int length = (int) whole; length < all.length - 1; length += 7) {
                Files.write(file, Arrays.copyOf(all, length));
                assertThat(journal.read()).containsExactly(board, finished("1"));
            }
        }
    }

    @Test
    void damagedLineCostsOnlyItsOwnEntry() throws IOException {
        Path file = folder.resolve("journal");
        try (var journal = new JournalFile(file)) {
            journal.replace(List.of(finished("first"), finished("second")));
            Files.writeString(file, Files.readString(file).replace("first", "forst") + "\0\0\0");
            assertThat(journal.read()).containsExactly(finished("second"));
        }
    }

    @Test
    void dataFolderHasOneAgentWhoseIncarnationRisesEvenIfTheClockFalls() throws IOException {
        AgentIdentity first;
        try (DataFolder data = DataFolder.open(folder, "one", NOW)) {
            first = data.identity();
            assertThatThrownBy(() -> DataFolder.open(folder, "two", NOW))
                    .hasMessageContainingAll("in use by agent one", "--data");
        }
        try (DataFolder data = DataFolder.open(folder, "one", NOW.minusSeconds(3600))) {
            assertThat(data.identity().agent()).isEqualTo(first.agent());
            assertThat(data.identity().incarnation()).isGreaterThan(first.incarnation());
        }
    }

    @Test
    void treeShowsItsOwnFilesAndNothingElse() throws IOException {
        Path tree = Files.createDirectory(folder.resolve("tree"));
        Path outside = Files.writeString(folder.resolve("outside"), "private");
        Files.writeString(tree.resolve("kernel"), "text");
        Files.createSymbolicLink(tree.resolve("inner"), Path.of("kernel"));
        Files.createSymbolicLink(tree.resolve("outer"), outside);
        Files.createSymbolicLink(tree.resolve("up"), folder);
        Files.write(tree.resolve("large"), new byte[HostTree.MAX_BYTES + 1]);
        Function<String, FileRead.Answer> read = path -> HostTree.read(new FileRead("id", tree.toString(), path));

        assertThat(Base64.getDecoder().decode(read.apply("inner").base64()))
                .asString()
                .isEqualTo("text");
        assertThat(read.apply("absent")).isEqualTo(new FileRead.Answer("id", null, null));
        assertThat(read.apply("").error()).isNull();
        assertThat(read.apply("large").error()).contains("larger than 4 MiB");
        for (String path : List.of("outer", "up/outside", "../outside", "../absent", outside.toString())) {
            assertThat(read.apply(path)).isEqualTo(new FileRead.Answer("id", null, null));
        }
        assertThat(HostTree.read(new FileRead("id", folder + "/none", "")).error())
                .contains("there is no folder");
    }
}
