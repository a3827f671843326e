package dev.ttfleet.coordinator.sweep.search;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One board's candidates, of which a few are checked at a time and share the baseline's fresh runs. */
final class Docket {
    static final int AT_ONCE = 4;

    /** Points that passed before the baseline was long enough to say whether that is odd. */
    final List<Point> unscreened = new ArrayList<>();

    final Set<Case> waiting = new LinkedHashSet<>();
    final Set<Case> active = new LinkedHashSet<>();

    /** The candidates, of this board or another, that have an undecided check here. */
    final Set<Case> checking = new LinkedHashSet<>();

    boolean hasCases() {
        return !active.isEmpty() || !waiting.isEmpty();
    }

    /** The candidates to take to another board when this one has dropped out. */
    List<Case> foremost() {
        return Stream.concat(active.stream(), Lazily.stream(waiting.iterator()))
                .limit(AT_ONCE)
                .toList();
    }
}
