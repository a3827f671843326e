package dev.ttfleet.common.link;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt for a host: a unit on boards, or the preparation of a tree on none. Every assignment that an agent takes
 * ends in exactly one result. A unit whose tree is not ready, or whose board needs a recovery, is handed back.
 *
 * @param attempt {@code JOB.NUMBER}, never used twice
 * @param unit null for a preparation
 * @param suspect set if the unit, and not the board, is the likely cause should it find its board wedged
 */
public record Assignment(
        String attempt,
        Tree tree,
        @Nullable Unit unit,
        List<String> boards,
        @Nullable Suspect suspect) {

    /** What has found another board wedged already. */
    public enum Suspect {
        /** This unit has, so its word does not count against a board. */
        UNIT,
        /** The job's test has, and has run nowhere at this commit, so what it said of the board before is void too. */
        TEST,
        /** The test has failed so on boards that were just reset. Another reset would not help. */
        CONFIRMED
    }
}
