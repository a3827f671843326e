package dev.ttfleet.cli.simulation;

import java.util.function.Supplier;

/** The promises that the simulation holds the product to. */
enum Invariant {
    NO_BOARD_HAS_TWO_ATTEMPTS,
    NO_UNIT_HAS_TWO_COUNTED_RESULTS,
    NO_ACKNOWLEDGED_RESULT_IS_MISSING,
    NO_ENDED_JOB_CHANGES,
    NO_RESET_HITS_A_RUNNING_NEIGHBOUR,
    A_RESET_TAKES_ITS_WHOLE_GROUP,
    INTENT_IS_ON_DISK_BEFORE_A_RESET,
    A_KILLED_TESTS_BOARD_IS_RESET_BEFORE_ITS_NEXT_UNIT,
    A_RESULT_IS_ON_DISK_BEFORE_IT_IS_OFFERED,
    NO_OFFERED_RESULT_IS_LOST,
    NO_AGENT_STARTS_AN_ATTEMPT_TWICE,
    BUILDS_STAY_WITHIN_THEIR_SLOTS,
    A_UNIT_THAT_KILLS_AGENTS_IS_GIVEN_UP,
    A_FINISHED_JOB_HAS_EVERY_RESULT,
    ONCE_FAULTS_STOP_EVERYTHING_ENDS;

    void check(boolean holds, Supplier<?> detail) {
        if (!holds) {
            throw new AssertionError(this + " is broken: " + detail.get());
        }
    }
}
