package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Checkout;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a job says of pins and repairs.
 *
 * @param pins outermost first; the one at index n is held by the repository at depth n, and the job's own has depth 0
 * @param fixRef stands in for the uplift as the source of fixes
 * @param maxRepairs the most builds with patches for one commit
 */
public record Nesting(
        List<Pin> pins,
        @Nullable Located revert,
        @Nullable Located fixRef,
        @Nullable Fixer fixer,
        int maxRepairs) {
    public static final Nesting NONE = new Nesting(List.of(), null, null, null, 0);

    /** Whether every commit is built as it is. */
    public boolean plain() {
        return pins.isEmpty() && revert == null;
    }

    /** A commit, and the depth of its repository. */
    public record Located(int depth, Checkout checkout) {}

    public record Fixer(String command, Duration timeout) {}

    /** Where the repository at a depth is checked out, relative to the tree's root. */
    String pathOf(int depth) {
        return pins.stream().limit(depth).map(Pin::path).collect(Collectors.joining("/"));
    }
}
