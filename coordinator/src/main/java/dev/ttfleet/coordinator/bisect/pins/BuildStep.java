package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Tree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to build next for a commit. It is stored in the job's journal.
 *
 * @param tree null if nothing is left to try
 * @param content equal for two steps of a commit that would build the same files
 * @param reverted whether the job's revert went into it
 * @param reason why nothing is left
 */
public record BuildStep(
        @Nullable Tree tree,
        BuildStrategy rung,
        @Nullable Recipe recipe,
        String content,
        boolean reverted,
        @Nullable String reason) {
    static BuildStep giveUp(String reason) {
        return new BuildStep(null, BuildStrategy.AS_IS, null, "", false, reason);
    }

    public @Nullable Repair repair() {
        return tree == null ? null : tree.repair();
    }

    public List<String> patches() {
        return recipe == null ? List.of() : recipe.labels();
    }
}
