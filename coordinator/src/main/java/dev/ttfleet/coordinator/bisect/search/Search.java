package dev.ttfleet.coordinator.bisect.search;

import java.util.List;
import java.util.Optional;

/** One way to find a range's first bad commit. All that it knows follows from its readings. */
public interface Search {
    void add(Reading reading);

    /** Takes the reading of a probe that only this board was allowed to run. */
    default void add(Reading reading, String board) {
        add(reading);
    }

    /**
     * The probes worth having now, best first.
     *
     * @param open those asked for before and not yet read; each is returned again for as long as it matters
     */
    List<Want> next(List<Want> open, Capacity capacity);

    /** Whether a reading of this node could still change the answer. */
    boolean matters(int node);

    /** The few tested nodes that it is likeliest to come back to. Each costs a host a build folder. */
    List<Integer> worthKeeping();

    Optional<Answer> answer();

    Belief belief();
}
