package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.work.Outcome;
import java.util.Map;
import java.util.Set;

/**
 * The state in which a unit left its boards.
 *
 * @param holders by board id, the processes that still hold it after every kill, or that kept the unit from starting
 */
public record BoardHealth(AttemptEnd ran, Map<String, Set<Long>> holders) {
    public boolean foundWedged() {
        return ran.killed() && !ran.hung() && !ran.strayed() && ran.result().outcome() == Outcome.BOARD_FAULT;
    }
}
