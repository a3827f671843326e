package dev.ttfleet.common.work;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A fixer to run if a tree does not build. Its patch comes back in the {@link Breakage}; the tree stays failed.
 *
 * @param setup runs first, in the same shell and in the tree's root
 * @param reference a commit of the repository to mend, which may show how
 * @param signature of the errors that it is for; the fleet runs one fixer at a time for each
 * @param newestPatch the newest cached patch for that signature that was considered, or 0; a newer one calls this off
 */
public record Repair(
        String command,
        @Nullable String setup,
        Duration timeout,
        Site site,
        Checkout reference,
        String signature,
        long newestPatch) {
    /** Why a repair was called off. */
    public static final String SUPERSEDED = "another fixer has just made a patch for this error";

    /**
     * Where the fixer works, and what is not its to change.
     *
     * @param holder the checkout to mend, relative to the tree's root
     * @param dependency relative to the holder
     * @param commit the dependency's, as its own repository knows it
     * @param pinFile relative to the holder; null for a submodule
     * @param pinned the text in that file that names the dependency's commit
     */
    public record Site(
            String holder,
            String dependency,
            String commit,
            @Nullable String pinFile,
            String pinned) {}
}
