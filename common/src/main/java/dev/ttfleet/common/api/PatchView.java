package dev.ttfleet.common.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A patch in the fleet's cache.
 *
 * @param by the attempt whose fixer made it, or the user who added it
 * @param signature of the errors that it mends; one without is tried on any error
 * @param commit the dependency's commit that it was made for
 * @param diff left out of lists
 */
public record PatchView(
        long id,
        Origin origin,
        String by,
        Instant created,
        @Nullable String signature,
        @Nullable String commit,
        List<String> errors,
        List<String> files,
        @Nullable String diff) {
    public enum Origin {
        FIXER,
        HAND
    }
}
