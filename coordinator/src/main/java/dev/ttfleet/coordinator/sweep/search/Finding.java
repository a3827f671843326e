package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import dev.ttfleet.coordinator.sweep.report.FindingView;
import dev.ttfleet.coordinator.sweep.report.Measurement;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The counts of one lane that are confirmed to show one symptom, and the boards that do and do not show it. */
final class Finding {
    /** A first measurement is likely to have missed a window in which it could expect fewer failures than this. */
    private static final int SURELY_SEEN = 7;

    private static final double NEARLY_ALWAYS = 0.95;

    private final Lane lane;
    private final Symptom symptom;
    private final Case witness;
    private final SortedMap<Integer, CheckView> counts = new TreeMap<>();
    private final Set<String> shownOn = new TreeSet<>();
    private final Set<String> cleanOn = new TreeSet<>();

    Finding(Symptom symptom, Case witness) {
        this.lane = witness.point().lane();
        this.symptom = symptom;
        this.witness = witness;
    }

    Case witness() {
        return witness;
    }

    void confirm(CheckView check) {
        counts.put(check.count(), check);
        showsOn(check.board());
    }

    void showsOn(String board) {
        shownOn.add(board);
        cleanOn.remove(board);
    }

    void isCleanOn(String board) {
        if (!shownOn.contains(board)) {
            cleanOn.add(board);
        }
    }

    boolean onlySomeBoards() {
        return !cleanOn.isEmpty();
    }

    /** Whether a count beside a confirmed one could look clean by chance, or because of its board. */
    boolean mayHaveEscaped(Measurement first, CheckView confirmed) {
        double rate = symptom.rate(confirmed.runs()).value();
        boolean rare = symptom != Symptom.MASKING
                && rate < NEARLY_ALWAYS
                && rate * first.tally().runs() < SURELY_SEEN;
        return rare || (onlySomeBoards() && !confirmed.board().equals(first.board()));
    }

    Collection<CheckView> confirmations() {
        return counts.values();
    }

    @Nullable
    CheckView at(int count) {
        return counts.get(count);
    }

    FindingView view(String arch) {
        return new FindingView(
                lane.series(), arch, symptom, List.copyOf(counts.values()), List.copyOf(shownOn), List.copyOf(cleanOn));
    }
}
