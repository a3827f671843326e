package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.Sources;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cached patch, or a part of what a commit changed.
 *
 * @param label what the report calls it
 * @param signature of the errors that the patch was made for
 * @param paths the files of the commit to take
 */
public record Change(
        String label,
        @Nullable Long patch,
        @Nullable String signature,
        @Nullable String from,
        @Nullable String to,
        List<String> paths) {
    static Change of(PatchView patch) {
        return new Change("patch " + patch.id(), patch.id(), patch.signature(), null, null, List.of());
    }

    static Change between(String label, String from, String to, List<String> paths) {
        return new Change(label, null, null, from, to, paths);
    }

    /** The same commit's change to some of its files. */
    Change only(List<String> some) {
        return between(
                String.join(" ", some) + " of " + label,
                Objects.requireNonNull(from),
                Objects.requireNonNull(to),
                some);
    }

    /** Empty on a conflict, or if the patch has been dropped. */
    Optional<Checkout> applyTo(Checkout base, Sources sources) {
        return patch == null
                ? sources.rewrites().pick(base, Objects.requireNonNull(from), Objects.requireNonNull(to), paths)
                : sources.patches()
                        .find(patch)
                        .map(PatchView::diff)
                        .flatMap(diff -> sources.rewrites().apply(base, diff));
    }
}
