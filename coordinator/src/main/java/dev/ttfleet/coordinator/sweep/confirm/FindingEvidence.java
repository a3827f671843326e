package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The counts of one lane that are confirmed to show one symptom, and the boards that do and do not show it. */
public final class FindingEvidence {
    /** A first measurement is likely to have missed a window in which it could expect fewer failures than this. */
    private static final int SURELY_SEEN = 7;

    private static final double NEARLY_ALWAYS = 0.95;

    private final Lane lane;
    private final Symptom symptom;
    private final Candidate firstConfirmed;
    private final SortedMap<Integer, CheckResult> counts = new TreeMap<>();
    private final SortedSet<Integer> window = new TreeSet<>();
    private final Set<String> shownOn = new TreeSet<>();
    private final Set<String> cleanOn = new TreeSet<>();

    /** Null unless it is live. */
    @Nullable
    PlainTrial plain;

    final List<CureSearch> cures = new ArrayList<>();

    FindingEvidence(Symptom symptom, Candidate firstConfirmed) {
        this.lane = firstConfirmed.point().lane();
        this.symptom = symptom;
        this.firstConfirmed = firstConfirmed;
    }

    Candidate firstConfirmed() {
        return firstConfirmed;
    }

    void confirm(CheckResult check) {
        counts.put(check.count(), check);
        window.add(check.count());
        showsOn(check.board());
    }

    void join(List<Integer> between) {
        window.addAll(between);
    }

    boolean has(int count) {
        return window.contains(count);
    }

    Symptom symptom() {
        return symptom;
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

    public boolean onlySomeBoards() {
        return !cleanOn.isEmpty();
    }

    /** Whether a count beside a confirmed one could look clean by chance, or because of its board. */
    boolean mayHaveEscaped(Measurement first, CheckResult confirmed) {
        double rate = symptom.rate(confirmed.runs()).value();
        boolean rare = symptom != Symptom.MASKING
                && rate < NEARLY_ALWAYS
                && rate * first.tally().runs() < SURELY_SEEN;
        return rare || (onlySomeBoards() && !confirmed.board().equals(first.board()));
    }

    /** Changes whenever its line in the job's progress would. */
    public List<Object> shape() {
        return List.of(window.size(), onlySomeBoards());
    }

    public boolean showsPlain() {
        return plain == null || plain.confirmed() != null;
    }

    public boolean awaitsPlain() {
        return plain != null && !plain.isDone();
    }

    @Nullable
    CheckResult at(int count) {
        return counts.get(count);
    }

    public Finding view(String arch) {
        return new Finding(
                lane.series(),
                arch,
                symptom,
                List.copyOf(window),
                List.copyOf(counts.values()),
                List.copyOf(shownOn),
                List.copyOf(cleanOn),
                new Finding.Explanation(
                        plain == null ? null : plain.confirmed(),
                        awaitsPlain(),
                        cures.stream()
                                .flatMap(it -> it.found().stream())
                                .sorted(Comparator.comparing(it ->
                                        it.actor().equals(lane.series().delay().actor())))
                                .toList(),
                        cures.stream().mapToInt(CureSearch::tried).sum()));
    }
}
