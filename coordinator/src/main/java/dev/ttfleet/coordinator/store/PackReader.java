package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.job.Observation;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link PackWriter} wrote. A damaged pack throws some {@link RuntimeException}. */
final class PackReader {
    static final int COUNTED = 0;
    static final int ANSWER = 1;

    private final List<Object> known = new ArrayList<>();
    private final byte[] bytes;
    private int at;

    private PackReader(byte[] bytes) {
        this.bytes = bytes;
    }

    static List<JournalEntry> read(byte[] pack) {
        var reader = new PackReader(pack);
        List<JournalEntry> entries = new ArrayList<>();
        while (reader.at < pack.length) {
            entries.add(
                    reader.number() == COUNTED
                            ? new JournalEntry.Counted(reader.observation())
                            : reader.required(JournalEntry.Answer.class));
        }
        return entries;
    }

    static Run timed(Run run, Duration time) {
        return new Run(
                run.verdict(),
                run.exitCode(),
                time,
                run.evidence(),
                run.metrics(),
                run.outputs(),
                run.tests(),
                run.masked());
    }

    private Observation observation() {
        return new Observation(text(), text(), shared(Board.class), result(), shared(Timings.class));
    }

    private Result result() {
        Result rest = required(Result.class);
        List<Run> runs = new ArrayList<>();
        for (long left = number(); left > 0; left--) {
            runs.add(timed(required(Run.class), duration()));
        }
        var timings = new Timings(Instant.EPOCH.plus(duration()), duration(), duration(), duration());
        String cacheLine = shared(String.class);
        List<Compiled.Binary> binaries = new ArrayList<>();
        for (long left = number(); left > 0; left--) {
            binaries.add(new Compiled.Binary(required(String.class), required(String.class), required(String.class)));
        }
        var compiled = new Compiled(
                cacheLine, binaries, rest.compiled().kernels(), rest.compiled().images());
        return new Result(rest.outcome(), rest.reason(), runs, timings, compiled, rest.breakage());
    }

    private <T> T required(Class<T> type) {
        return Objects.requireNonNull(shared(type));
    }

    private <T> @Nullable T shared(Class<T> type) {
        int number = (int) number();
        if (number == known.size() + 1) {
            known.add(type == String.class ? text() : Json.read(text(), type));
        }
        return number == 0 ? null : type.cast(known.get(number - 1));
    }

    private Duration duration() {
        return Duration.ofSeconds(number(), number());
    }

    private String text() {
        int length = (int) number();
        at += length;
        return new String(bytes, at - length, length, StandardCharsets.UTF_8);
    }

    private long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
