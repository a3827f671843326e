package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Checkout;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job says of pins and repairs.
 *
 * @param pins outermost first; the one at index n is held by the repository at depth n, and the job's own has depth 0
 * @param beside for each depth, the other pins that its repository holds. No pins are followed below those
 * @param fixRef stands in for the uplift as the source of fixes
 * @param maxRepairs the most builds with patches for one commit
 */
public record Nesting(
        List<Pin> pins,
        List<List<Pin>> beside,
        @Nullable Overlay overlay,
        @Nullable Located revert,
        @Nullable Located fixRef,
        @Nullable Fixer fixer,
        int maxRepairs) {
    public static final Nesting NONE = new Nesting(List.of(), List.of(), null, null, null, null, 0);

    /** Whether every commit is built as it is. */
    public boolean plain() {
        return pins.isEmpty() && revert == null && overlay == null;
    }

    /** A commit, and the depth of its repository. */
    public record Located(int depth, Checkout checkout) {}

    /** Files that are laid over every commit of the job's own repository, as {@code from} has them.
     *
     * @param badEnd the bad end with them
     */
    public record Overlay(Checkout from, List<String> paths, Checkout badEnd) {}

    public record Fixer(String command, Duration timeout) {}

    /** All the pins that the repository at a depth holds. */
    public List<Pin> pinsAt(int depth) {
        return Stream.concat(
                        Stream.of(pins.get(depth)), depth < beside.size() ? beside.get(depth).stream() : Stream.empty())
                .toList();
    }

    /** Where the repository at a depth is checked out, relative to the tree's root. */
    String pathOf(int depth) {
        return pins.stream().limit(depth).map(Pin::path).collect(Collectors.joining("/"));
    }
}
