package dev.ttfleet.coordinator.sweep.plan;

/**
 * An edition of the rules of judgement. It is stored with the plan, because a journal gives the same findings only under
 * the rules that it was written under. So a change to what a result means needs a new edition; one to the order does not.
 */
public enum Rules {
    /** A position's hits are confirmed once all its counts have run. */
    PATIENT,
    /** Likewise, but up to two plain hits are confirmed at once. */
    HURRIED,
    /**
     * Each hit is confirmed at once until its position has a finding. A point that stands out of
     * all boards' baselines is a hit, and a rare hang gets more runs.
     */
    EAGER,
    /**
     * Those of every new sweep. While no baseline has failed, a hang or a rare failure is confirmed by several boards together,
     * and a steady one need not wait for fresh baseline runs. Another board is called clean only by a test against the finding.
     */
    JOINT;

    /** Whether these are that edition or a later one. */
    public boolean since(Rules edition) {
        return compareTo(edition) >= 0;
    }
}
