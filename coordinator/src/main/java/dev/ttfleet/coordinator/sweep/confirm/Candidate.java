package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A point whose first measurement looks unlike its board's baseline. Its state changes like this:
 *
 * <pre>
 * WAITING   to CHECKING   when its board has room, and it still looks different from the longer baseline
 * WAITING   to DROPPED    when it no longer does
 * CHECKING  to CONFIRMED  when fresh runs show the difference
 * CHECKING  to DROPPED    when they do not
 * </pre>
 *
 * If its board drops out, another board's fresh runs decide, in either of the first two states. The first confirmed
 * candidate of a finding is then tried on other boards.
 */
public final class Candidate {
    private static final int MOST_OTHER_BOARDS = 4;

    enum State {
        WAITING,
        CHECKING,
        CONFIRMED,
        DROPPED
    }

    private final Point point;
    private final Map<String, Check> checks = new LinkedHashMap<>(2);
    private State state = State.WAITING;
    private BoardBaseline home;
    private Set<Symptom> symptoms;
    private boolean unconditional;

    Candidate(Point point, BoardBaseline home) {
        this.point = point;
        this.home = home;
        Set<Symptom> failures = Suspicion.against(point.measurement().tally(), Tally.NONE);
        this.symptoms = failures.isEmpty() ? EnumSet.of(Symptom.MASKING) : failures;
    }

    public Point point() {
        return point;
    }

    /** The board that checks it, or that confirmed it. */
    public BoardBaseline home() {
        return home;
    }

    State state() {
        return state;
    }

    /** Whether it is checked whatever its first measurement showed. */
    boolean unconditional() {
        return unconditional;
    }

    boolean hasRuns() {
        return !checks.isEmpty();
    }

    void insistOn(BoardBaseline boardBaseline, Set<Symptom> sought) {
        home = boardBaseline;
        symptoms = sought;
        unconditional = true;
    }

    void begin(Set<Symptom> suspected) {
        state = State.CHECKING;
        symptoms = unconditional || suspected.isEmpty() ? symptoms : suspected;
        checks.computeIfAbsent(home.board(), board -> new Check(home, home.tally(), symptoms));
    }

    /** {@code decisive} is null if it is dropped without fresh runs. */
    void close(@Nullable Check decisive) {
        if (decisive == null || decisive.shown().isEmpty()) {
            state = State.DROPPED;
        } else {
            state = State.CONFIRMED;
            home = decisive.boardBaseline();
            symptoms = decisive.shown();
        }
    }

    /** What another board is held to, once it is confirmed. */
    Check.Standard standardElsewhere() {
        return Thresholds.elsewhere(symptoms, peek(home).tally());
    }

    Check checkOn(BoardBaseline boardBaseline) {
        return checks.computeIfAbsent(boardBaseline.board(), board -> peek(boardBaseline));
    }

    /** As {@link #checkOn}, but changes nothing. Another board's baseline had no part in choosing the point, so all of it counts. */
    public Check peek(BoardBaseline boardBaseline) {
        Check check = checks.get(boardBaseline.board());
        return check == null ? new Check(boardBaseline, Tally.NONE, symptoms) : check;
    }

    /** A confirmed point is tried on other boards until one shows it too, or a few have not. */
    boolean wantsOtherBoards() {
        List<Check> elsewhere = checks.values().stream()
                .filter(it -> it.decided() && !it.boardBaseline().equals(home))
                .toList();
        return elsewhere.size() < MOST_OTHER_BOARDS
                && elsewhere.stream().noneMatch(it -> it.shown().containsAll(symptoms));
    }
}
