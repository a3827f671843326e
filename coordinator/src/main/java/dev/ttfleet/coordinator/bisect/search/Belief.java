package dev.ttfleet.coordinator.bisect.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a search believes at one moment.
 *
 * @param suspects the nodes that may still be the culprit, in order
 * @param good the tested nodes that it holds to be good
 * @param bad those that it holds to be bad, the nearest to the culprit last
 * @param untestable those that it gave up on, and the skip list
 * @param effect what the likeliest culprit does, where the search estimates that
 * @param odd where the test fails at a rate that has nothing to do with the commit
 */
public record Belief(
        List<Integer> suspects,
        List<Integer> good,
        List<Integer> bad,
        List<Integer> untestable,
        @Nullable Effect effect,
        @Nullable BoardGroup odd) {

    /**
     * The size of a regression: either two rates or a change.
     *
     * @param change of the metric, as a fraction of its value before
     */
    public record Effect(
            @Nullable Double goodFailureRate,
            @Nullable Double badFailureRate,
            @Nullable Double change) {}
}
