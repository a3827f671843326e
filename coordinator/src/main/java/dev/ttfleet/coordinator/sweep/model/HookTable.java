package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Live hooks that are compiled in together. Each has a word of L1, in the order of {@code hooks}: its count is in the low ten
 * bits, bit 10 says that it ran, and the bits from 12 up count its passes.
 *
 * @param capacity the largest count, which is one less than a power of two
 */
public record HookTable(String arch, long address, int capacity, List<NamedDelay> hooks) {
    /** tt-metal's LLK debug region has 1 KiB. */
    public static final int MOST_HOOKS = 256;

    public static final int LARGEST_COUNT = 1023;
    public static final int RAN = 1 << 10;

    /** The place of a delay's hook, or -1. A timed wait has none. */
    public int indexOf(NamedDelay delay) {
        return delay.unit() == NamedDelay.Measure.CYCLES ? -1 : hooks.indexOf(delay.hook());
    }

    /** Sets these delays, leaves the other hooks idle, and reads back the first delay's word. */
    public Step step(List<NamedDelay> delays) {
        return new Step(
                address,
                hooks.size(),
                delays.stream()
                        .map(it -> new Step.Write(indexOf(it), it.count(), it.core()))
                        .toList(),
                delays.stream().limit(1).map(this::indexOf).toList());
    }

    /** Leaves every hook idle, and reads back all words. */
    public Step probe() {
        return new Step(
                address,
                hooks.size(),
                List.of(),
                IntStream.range(0, hooks.size()).boxed().toList());
    }

    /** Whether a hook ran in any of these runs; empty if none read its word back. */
    public Optional<Boolean> ran(NamedDelay delay, List<Run> runs) {
        String metric = Step.metric(indexOf(delay));
        return runs.stream()
                .flatMap(run -> Stream.ofNullable(run.metrics().get(metric)))
                .map(word -> (word.longValue() & RAN) != 0)
                .reduce(Boolean::logicalOr);
    }
}
