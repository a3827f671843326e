package dev.ttfleet.agent.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    private static final LogId ID = LogId.ofAttempt("j1.1");
    private static final String TIME = "2026-01-31T09:30:00.000Z ";

    @TempDir
    Path folder;

    private Spool spool() throws IOException {
        return Spool.open(folder, new Spool.Limits(1000, 1024), InstantSource.fixed(Instant.parse(TIME.strip())));
    }

    /** Plays a coordinator that stores all it is sent. */
    private static String ship(Spool spool) {
        var text = new StringBuilder();
        for (LogBatch batch = spool.batch(List.of()); !batch.pieces().isEmpty(); batch = spool.batch(List.of())) {
            var stored = new ArrayList<LogBatch.Stored>();
            for (LogBatch.Piece piece : batch.pieces()) {
                stored.add(
                        new LogBatch.Stored(0L, piece.offset() + piece.bytes().remaining()));
                text.append(StandardCharsets.UTF_8.decode(piece.bytes()));
            }
            spool.stored(batch, new LogBatch.Receipt(stored));
        }
        return text.toString();
    }

    @Test
    void everyLineHasItsTimeAndIsShippedOnce() throws IOException {
        Spool spool = spool();
        try (Log log = spool.open(ID)) {
            log.line("naïve");
            assertThat(ship(spool)).isEqualTo(TIME + "naïve\n");
            log.note("two\nlines");
        }
        assertThat(ship(spool)).isEqualTo(TIME + "[ttfleet] two\n" + TIME + "lines\n");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void keepsALogUntilItIsStored() throws IOException {
        Spool spool = spool();
        try (Log log = spool.open(ID)) {
            log.line("kept");
        }
        assertThat(spool.batch(List.of(ID)).pieces()).hasSize(1);
        spool.tidy();
        assertThat(ship(spool())).isEqualTo(TIME + "kept\n");
    }

    @Test
    void backsUpWithManyBytesOrManyLogsButNotWithATrickle() throws IOException {
        Spool spool = Spool.open(folder, List.of());
        try (Log log = spool.open(ID)) {
            log.line("a trickle");
            assertThat(spool.backedUp()).isFalse();
            IntStream.range(0, 10_000).forEach(i -> log.line("line " + i));
            assertThat(spool.backedUp()).isTrue();
            assertThat(ship(spool)).endsWith("line 9999\n");
            assertThat(spool.backedUp()).isFalse();
        }
        for (int attempt = 2; attempt < 300; attempt++) {
            try (Log log = spool.open(LogId.ofAttempt("j1." + attempt))) {
                log.line("short");
            }
        }
        assertThat(spool.backedUp()).isTrue();
    }

    @Test
    void hidesEachLineOfASecretButNoShortValue() throws IOException {
        Spool spool = spool();
        List.of("hunter2", "hunter2-longer", "first-half\nsecond-half", "1").forEach(spool::hide);
        try (Log log = spool.open(ID)) {
            log.line("1 hunter2-longer hunter2 second-half");
        }
        assertThat(ship(spool)).isEqualTo(TIME + "1 [redacted] [redacted] [redacted]\n");
    }

    @Test
    void aFloodKeepsItsHeadAndTailAndCountsTheRest() throws IOException {
        Spool spool = spool();
        try (Log log = spool.open(ID)) {
            IntStream.range(0, 10_000).forEach(i -> log.line("line " + i));
        }
        assertFloodOf(10_000, ship(spool));
    }

    @Test
    void aFloodsTailOutlivesTheAgent() throws IOException {
        Spool killed = spool();
        Log log = killed.open(ID);
        IntStream.range(0, 500).forEach(i -> log.line("line " + i));
        killed.tidy();
        assertFloodOf(500, ship(spool()));
        assertThat(folder).isEmptyDirectory();
    }

    private static void assertFloodOf(int count, String text) {
        assertThat(text.length()).isLessThan(2500);
        assertThat(text.lines()).allMatch(line -> line.startsWith(TIME));
        assertThat(text).startsWith(TIME + "line 0\n").endsWith(TIME + "line " + (count - 1) + "\n");
        long kept = text.lines().filter(line -> line.matches(".*Z line \\d+")).count();
        assertThat(text).contains(String.format(Locale.ROOT, "[ttfleet] %,d lines (", count - kept));
    }

    @Test
    void aHugeLineKeepsBothEnds() throws IOException {
        Spool spool = Spool.open(folder, List.of());
        try (Log log = spool.open(ID)) {
            log.line("<" + "x".repeat(1_000_000) + ">");
        }
        assertThat(ship(spool))
                .hasSizeLessThan(LogLines.LONGEST + 100)
                .contains("Z <x", "983618 characters left out")
                .endsWith("x>\n");
    }

    @Test
    void aLogThatCannotBeWrittenFailsNoWorkAndSaysWhatItLost() throws IOException {
        Spool spool = spool();
        try (Log log = spool.open(ID)) {
            Files.delete(folder);
            log.line("gone");
            Files.createDirectory(folder);
            log.line("back");
        }
        assertThat(ship(spool)).contains("30 bytes were lost here").endsWith("back\n");
    }

    @Test
    void anInterruptedThreadStillWrites() throws IOException {
        Spool spool = spool();
        try (Log log = spool.open(ID)) {
            Thread.currentThread().interrupt();
            log.line("written");
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ship(spool)).isEqualTo(TIME + "written\n");
    }
}
