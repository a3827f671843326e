package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.job.Observation;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Packs journal entries for {@link PackReader}. A job's results differ in little but keys, times and hashes. Those are
 * written bare, and what is left is written as JSON where it first occurs and as a number from then on.
 */
final class PackWriter {
    private static final int MOST_ENTRIES = 1024;
    private static final int MOST_BYTES = 1 << 20;
    private static final Timings NO_TIME = Timings.none(Instant.EPOCH);

    private final Map<Object, Integer> numbers = new HashMap<>();
    private byte[] bytes = new byte[256];
    private int size;
    private int entries;

    int entries() {
        return entries;
    }

    boolean full() {
        return entries >= MOST_ENTRIES || size >= MOST_BYTES;
    }

    byte[] bytes() {
        return Arrays.copyOf(bytes, size);
    }

    void add(JournalEntry entry) {
        entries++;
        if (entry instanceof JournalEntry.Counted counted) {
            number(PackReader.COUNTED);
            observation(counted.observation());
        } else {
            number(PackReader.ANSWER);
            shared(entry);
        }
    }

    private void observation(Observation observation) {
        text(observation.key());
        text(observation.attempt());
        shared(observation.board());
        result(observation.result());
        shared(observation.preparation());
    }

    private void result(Result result) {
        Compiled compiled = result.compiled();
        shared(new Result(
                result.outcome(),
                result.reason(),
                List.of(),
                NO_TIME,
                new Compiled(null, List.of(), compiled.kernels(), compiled.images()),
                result.breakage()));
        number(result.runs().size());
        for (Run run : result.runs()) {
            shared(PackReader.timed(run, Duration.ZERO));
            duration(run.time());
        }
        Timings timings = result.timings();
        duration(Duration.between(Instant.EPOCH, timings.started()));
        duration(timings.checkout());
        duration(timings.build());
        duration(timings.test());
        shared(compiled.cacheLine());
        number(compiled.binaries().size());
        for (Compiled.Binary binary : compiled.binaries()) {
            shared(binary.kernel());
            shared(binary.processor());
            shared(binary.code());
        }
    }

    /** 0 is null, and a number that has not occurred yet is followed by its value. */
    private void shared(@Nullable Object value) {
        Integer known = value == null ? Integer.valueOf(0) : numbers.get(value);
        if (known != null) {
            number(known);
        } else if (value != null) {
            numbers.put(value, numbers.size() + 1);
            number(numbers.size());
            text(value instanceof String plain ? plain : Json.text(value));
        }
    }

    private void duration(Duration duration) {
        number(duration.toSeconds());
        number(duration.toNanosPart());
    }

    private void text(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        number(utf8.length);
        makeRoom(utf8.length);
        System.arraycopy(utf8, 0, bytes, size, utf8.length);
        size += utf8.length;
    }

    /** Seven bits to a byte, the lowest first. */
    private void number(long value) {
        makeRoom(10);
        long rest = value;
        for (; (rest >>> 7) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
