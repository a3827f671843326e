package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A point under suspicion. It waits for its turn, is checked on its home board (or on another, if that one has dropped
 * out), with a {@link Panel} if it has one, and closes. The first to confirm a finding is then its witness, and is tried on other boards.
 */
final class Case {
    private static final int MOST_OTHER_BOARDS = 4;

    private final Point point;
    private final Map<String, Check> checks = new LinkedHashMap<>(2);
    private Bench home;
    private Set<Symptom> symptoms;
    private boolean unconditional;
    private boolean closed;
    private @Nullable Check confirmation;
    private Check.@Nullable Standard elsewhere;
    private boolean convened;
    private @Nullable Panel panel;

    Case(Point point, Bench home) {
        this.point = point;
        this.home = home;
        Set<Symptom> failures = Suspicion.against(point.measurement().tally(), Tally.NONE);
        this.symptoms = failures.isEmpty() ? EnumSet.of(Symptom.MASKING) : failures;
    }

    Point point() {
        return point;
    }

    Bench home() {
        return home;
    }

    /** Whether it is checked whatever its first measurement showed. */
    boolean unconditional() {
        return unconditional;
    }

    boolean closed() {
        return closed;
    }

    boolean begun() {
        return !checks.isEmpty();
    }

    /** What another board is held to; null unless it is confirmed. */
    Check.@Nullable Standard elsewhere() {
        return elsewhere;
    }

    void proved(Check.Standard onOtherBoards) {
        elsewhere = onOtherBoards;
    }

    /** Whether its panel was dissolved with no finding, though some of its boards may not have answered yet. */
    boolean droppedByPanel() {
        return convened && closed && elsewhere == null;
    }

    /** The same with a finding. */
    boolean confirmedByPanel() {
        return convened && elsewhere != null;
    }

    void insistOn(Bench bench, Set<Symptom> sought) {
        home = bench;
        symptoms = sought;
        unconditional = true;
    }

    void begin(Set<Symptom> suspected) {
        symptoms = unconditional || suspected.isEmpty() ? symptoms : suspected;
        checks.computeIfAbsent(home.board(), board -> new Check(home, home.tally(), symptoms));
    }

    /** Null once it is closed. */
    @Nullable
    Panel panel() {
        return panel;
    }

    /** Only their fresh runs count, as on the home board. */
    void convene(Symptom symptom, List<Bench> others) {
        others.forEach(it -> checks.put(it.board(), new Check(it, it.tally(), Set.of(symptom))));
        convened = true;
        panel = new Panel(symptom, List.copyOf(checks.values()));
    }

    void close(@Nullable Check decisive) {
        closed = true;
        panel = null;
        if (decisive != null && !decisive.shown().isEmpty()) {
            confirmation = decisive;
            symptoms = decisive.shown();
        }
    }

    Check checkOn(Bench bench) {
        return checks.computeIfAbsent(bench.board(), board -> peek(bench));
    }

    /** Another board's baseline had no part in choosing the point, so all of it counts. */
    Check peek(Bench bench) {
        Check check = checks.get(bench.board());
        return check == null ? new Check(bench, Tally.NONE, symptoms) : check;
    }

    /**
     * Whether a confirmed point should still be tried on another board: until one shows it too, and then until a board that
     * stayed clean on its panel is cleared.
     */
    boolean wantsOtherBoards() {
        return decidedElsewhere().count() < MOST_OTHER_BOARDS && (!shownElsewhere() || hasCleanBoardLeft());
    }

    /** Whether a check that has begun is likely to give the answer that is still lacking. */
    boolean isPromising(Check check) {
        return check.ranClean() == shownElsewhere();
    }

    private boolean shownElsewhere() {
        return decidedElsewhere().anyMatch(it -> it.shown().containsAll(symptoms));
    }

    private boolean hasCleanBoardLeft() {
        return convened
                && decidedElsewhere().allMatch(it -> it.absent().isEmpty())
                && checks.values().stream().anyMatch(it -> !it.decided() && it.ranClean());
    }

    private Stream<Check> decidedElsewhere() {
        return checks.values().stream().filter(it -> it.decided() && !it.equals(confirmation));
    }
}
