package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Tree;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One version of the source under test.
 *
 * @param ref as the user spelled it; null unless the sweep compares refs
 * @param manual null if the hooks are automatic
 */
public record Version(
        @Nullable String ref,
        Tree tree,
        @Nullable ManualHooks manual,
        @Nullable AutoHooks auto) {
    public Instrumentation hooks() {
        return manual == null ? Objects.requireNonNull(auto) : manual;
    }

    /** What the ids of its points and baselines start with. */
    public String prefix() {
        return ref == null ? "" : NamedDelay.safe(ref) + "@";
    }

    /** Such as "/srv/git/tt-metal at 04771b1a...". */
    public String origin() {
        Checkout checkout = tree.source().checkout();
        return checkout == null
                ? Objects.requireNonNull(tree.source().hostPath()).path() + " on the hosts"
                : checkout.repo() + " at " + checkout.commit();
    }
}
