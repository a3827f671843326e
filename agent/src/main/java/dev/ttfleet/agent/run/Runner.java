package dev.ttfleet.agent.run;

import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Does the work of attempts. Each call blocks its own thread until the attempt's processes are gone, and never throws. */
public interface Runner {
    /** Fetches and builds a tree. */
    Result prepare(String attempt, Tree tree, Halt halt);

    /** Runs a unit. Hands it back if its tree is not ready. */
    Ran run(String attempt, Unit unit, Seat seat, Halt halt);

    /** The keys of the trees that are ready. Quick. */
    List<String> readyTrees();

    /** Names the trees, besides those in use, whose folders must not be reused or evicted. Call it for every reply of the coordinator, since a new tree is safe for only a few. Quick. */
    void keep(Set<String> treeKeys);

    /** Whether a ready tree's tt-metal cannot be kept to one card. Quick. */
    default boolean opensAllCards(String treeKey) {
        return false;
    }

    /** Why the host can take no work now, such as a full disk. Quick. */
    Optional<String> unavailable();

    /**
     * An attempt's result, and the state in which it left the board.
     *
     * @param killed whether the test was killed in mid-run, or hung, or found the board wedged: the board needs a reset
     * @param hung whether the test itself hung, so that a triage has something to look at
     * @param strayed whether it was killed for opening another board, which says nothing against its own
     */
    record Ran(Result result, boolean killed, boolean hung, boolean strayed) {
        public Ran(Result result, boolean killed, boolean hung) {
            this(result, killed, hung, false);
        }
    }
}
