package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The runs of neighbouring counts in one lane that all failed in the same way. Only a run's ends and its middle get fresh runs;
 * the counts inside join the finding once the checked ones on both sides have.
 */
final class Windows {
    private final Lane lane;
    private final BitSet inside = new BitSet();

    Windows(Lane lane) {
        this.lane = lane;
    }

    /**
     * Call once, when all counts have run.
     *
     * @param symptomAt the one way in which a count failed, if that is suspect
     * @param checked whether a count has had a candidate already, which then stands in for the middle
     */
    void find(IntFunction<Optional<Symptom>> symptomAt, IntPredicate checked) {
        List<Optional<Symptom>> symptoms =
                IntStream.range(0, lane.size()).mapToObj(symptomAt).toList();
        int from = 0;
        for (int to = 1; to <= lane.size(); to++) {
            if (to == lane.size() || !symptoms.get(to).equals(symptoms.get(from))) {
                if (symptoms.get(from).isPresent() && to - from > 3) {
                    inside.set(from + 1, to - 1);
                    int[] early =
                            IntStream.range(from + 1, to - 1).filter(checked).toArray();
                    IntStream.of(early.length > 0 ? early : new int[] {(from + to - 1) / 2})
                            .forEach(inside::clear);
                }
                from = to;
            }
        }
    }

    boolean isInside(int index) {
        return index >= 0 && inside.get(index);
    }

    /** The indexes just below and just above the stretch that holds one inside. */
    int below(int index) {
        return inside.previousClearBit(index);
    }

    int above(int index) {
        return inside.nextClearBit(index);
    }

    void release(int from, int to) {
        inside.clear(from, to);
    }
}
