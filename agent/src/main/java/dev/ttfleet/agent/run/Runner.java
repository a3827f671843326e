package dev.ttfleet.agent.run;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Does the work of attempts. Each call blocks its own thread until the attempt's processes are gone, and never throws. */
public interface Runner {
    /** Fetches and builds a tree. */
    Result prepare(String attempt, Tree tree, StopRequest stopRequest);

    /** Runs a unit, and those that follow it in its process; the end is the last one's. Hands it back if its tree is not ready. */
    AttemptEnd run(String attempt, Unit unit, Seat seat, StopRequest stopRequest, NextUnit next);

    /** The keys of the trees that are ready. Quick. */
    List<String> readyTrees();

    /** Names the trees, besides those in use, whose folders must not be reused or evicted. Call it for every reply of the coordinator, since a new tree is safe for only a few. Quick. */
    void keep(Set<String> treeKeys);

    /** Whether a ready tree's tt-metal cannot be kept to one card. Quick. */
    boolean opensAllCards(String treeKey);

    /** Why the host can take no work now, such as a full disk. Quick. */
    Optional<String> unavailable();
}
