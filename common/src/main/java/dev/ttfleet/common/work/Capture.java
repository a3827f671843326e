package dev.ttfleet.common.work;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Evidence to gather besides verdicts.
 *
 * @param metrics a pattern for each name, in {@link dev.ttfleet.common.text.UserPattern}'s syntax; a run's value is
 *     its last match
 * @param binaries whether to hash the compiled kernels in the board's JIT cache after the runs
 * @param kernels whether to return the Inspector's list of the kernels that ran, and what went into their binaries
 */
public record Capture(Map<String, String> metrics, boolean binaries, boolean kernels, Products products) {
    public static final Capture NOTHING = new Capture(Map.of(), false, false, Products.NONE);

    /** The name of a metric that is 1 wherever its pattern matches. */
    public static final String SEEN = "(seen)";

    public Capture {
        metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
    }
}
