package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Words that a unit's test finds in the L1 memory of every worker core before each run. Units that differ only in their
 * steps and their numbers of runs share one test process while they follow each other on a board.
 *
 * @param words how many 32-bit words lie at {@code address}; those that no write names are zero
 * @param reads the words to read back after each run. Each becomes a {@link #metric}: its largest value on any core, or on the
 *     cores that the writes name if all name one
 * @param each where the runs differ: a step for each, in place of this one
 */
public record Step(
        long address,
        int words,
        List<Write> writes,
        List<Integer> reads,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Step> each) {
    public Step(long address, int words, List<Write> writes, List<Integer> reads) {
        this(address, words, writes, reads, List.of());
    }

    /** {@code core} is null for every core. */
    public record Write(int index, int value, @Nullable TensixCore core) {}

    public static String metric(int index) {
        return "l1." + index;
    }
}
