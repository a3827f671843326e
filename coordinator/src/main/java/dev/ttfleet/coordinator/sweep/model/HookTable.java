package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Live hooks that are compiled in together. Each has a word of L1, in the order of {@code hooks}: zero while it is idle. Its
 * count is in the low ten bits, bit 10 says that it ran, bit 11 that it is on, and the bits above count its passes.
 *
 * @param capacity the largest count, which is one less than a power of two
 */
public record HookTable(String arch, long address, int capacity, List<NamedDelay> hooks) {
    /** tt-metal's LLK debug region has 1 KiB. */
    public static final int MOST_HOOKS = 256;

    public static final int LARGEST_COUNT = 1023;
    public static final int RAN = 1 << 10;
    private static final int ON = 1 << 11;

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
                        .map(it -> new Step.Write(indexOf(it), ON | it.count(), it.core()))
                        .toList(),
                delays.stream().limit(1).map(this::indexOf).toList());
    }

    /** Lets every hook count its passes with no delay, and reads back all words. */
    public Step probe() {
        List<Integer> all = IntStream.range(0, hooks.size()).boxed().toList();
        return new Step(
                address,
                hooks.size(),
                all.stream().map(it -> new Step.Write(it, ON, null)).toList(),
                all);
    }

    public HookTable with(List<NamedDelay> others) {
        return new HookTable(arch, address, capacity, others);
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
