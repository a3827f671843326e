package dev.ttfleet.common.link;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt for a host. Every assignment that an agent takes ends in exactly one result. */
public sealed interface Assignment {
    /** {@code JOB.NUMBER}, never used twice. */
    String attempt();

    @JsonProperty
    Tree tree();

    @JsonProperty
    default List<String> boards() {
        return List.of();
    }

    /** The JSON has no type tag: an assignment without a {@code unit} is a build. */
    @JsonCreator
    static Assignment fromJson(
            @JsonProperty("attempt") String attempt,
            @JsonProperty("tree") Tree tree,
            @JsonProperty("unit") @Nullable Unit unit,
            @JsonProperty("boards") List<String> boards,
            @JsonProperty("suspect") @Nullable Suspect suspect) {
        return unit == null ? new OfBuild(attempt, tree) : new OfUnit(attempt, unit, boards, suspect);
    }

    /** Fetches and builds a tree, without holding a board. */
    record OfBuild(String attempt, Tree tree) implements Assignment {}

    /** Runs a unit. The agent hands it back if its tree is not ready, or a board needs a recovery. */
    record OfUnit(
            String attempt,
            Unit unit,
            List<String> boards,
            @Nullable Suspect suspect) implements Assignment {
        @Override
        public Tree tree() {
            return unit.tree();
        }
    }

    /** Why the unit, and not the board, is the likely cause if the unit finds its board wedged. */
    enum Suspect {
        /** This unit found another board wedged, so its report does not count against this one. */
        UNIT,
        /** The test has run on no board at this commit, so its earlier reports against this board are dropped too. */
        TEST,
        /** The test reported a wedge even on boards that had just been reset, so another reset would not help. */
        CONFIRMED
    }
}
