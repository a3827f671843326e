package dev.ttfleet.coordinator.sweep.confirm;

import com.google.common.collect.Streams;
import dev.ttfleet.coordinator.sweep.explore.Point;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One board's candidates, of which a few are checked at a time and share the baseline's fresh runs. */
public final class BoardQueue {
    public static final int AT_ONCE = 4;

    /** Points that passed before the baseline was long enough to say whether that is odd. */
    public final List<Point> unscreened = new ArrayList<>();

    public final Set<Candidate> waiting = new LinkedHashSet<>();
    public final Set<Candidate> active = new LinkedHashSet<>();

    /** The candidates, of this board or another, that have an undecided check here. */
    final Set<Candidate> checking = new LinkedHashSet<>();

    boolean hasCandidates() {
        return !active.isEmpty() || !waiting.isEmpty();
    }

    /** The candidates to take to another board when this one has dropped out. */
    public List<Candidate> foremost() {
        return Stream.concat(active.stream(), Streams.stream(waiting.iterator()))
                .limit(AT_ONCE)
                .toList();
    }
}
