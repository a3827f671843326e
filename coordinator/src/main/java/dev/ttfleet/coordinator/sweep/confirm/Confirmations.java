package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.explore.Lane;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes one grid's points from first measurement to finding. It only ever changes on a result. */
public final class Confirmations {
    private final Function<Lane, SeriesFindings> bySeries;
    private final Listener listener;
    private final Map<BoardBaseline, BoardQueue> queues = new HashMap<>();
    private final Set<BoardBaseline> busy = new LinkedHashSet<>();
    private final Set<Candidate> toTryElsewhere = new LinkedHashSet<>();
    private final Deque<BoardBaseline> changed = new ArrayDeque<>();

    private final String arch;

    /** What it needs from the sweep, and tells it. */
    public interface Listener {
        long points();

        /** A check confirmed a point; its series has the findings. */
        void confirmed(Point point, Check check, String arch);
    }

    public Confirmations(String arch, Function<Lane, SeriesFindings> bySeries, Listener listener) {
        this.arch = arch;

        this.bySeries = bySeries;
        this.listener = listener;
    }

    /** The boards that have candidates, or passing points that still wait for a baseline to be compared with. */
    public Set<BoardBaseline> busy() {
        return busy;
    }

    public BoardQueue queue(BoardBaseline boardBaseline) {
        return queues.computeIfAbsent(boardBaseline, it -> new BoardQueue());
    }

    public Set<Candidate> toTryElsewhere() {
        return toTryElsewhere;
    }

    public Set<String> boardsConfirmingAHang() {
        return busy.stream()
                .filter(boardBaseline -> queue(boardBaseline).active.stream()
                        .anyMatch(it -> it.peek(boardBaseline).seeksHang()))
                .map(BoardBaseline::board)
                .collect(Collectors.toSet());
    }

    public boolean hasCandidates() {
        return busy.stream().anyMatch(it -> queue(it).hasCandidates());
    }

    /** As {@link #hasCandidates}, less those of a board that gives no valid run, which may never be decided. */
    public boolean awaitsRuns() {
        return busy.stream().anyMatch(it -> !it.givenUp() && queue(it).hasCandidates());
    }

    /** Until a lane has a finding its hits are confirmed at once; the rest wait until all its counts have run. */
    public void measured(Point point) {
        SeriesFindings seriesFindings = bySeries.apply(point.lane());
        BoardBaseline boardBaseline = baselineOf(point);

        if (seriesFindings.screened()) {
            screen(point);
        } else if (point.lane().pending() == 0) {
            screenAll(seriesFindings);
        } else if (boardBaseline != null
                // One failed run says little where the baseline fails too.
                && !(point.awaitsSecondLook() && boardBaseline.control().total().failures() > 0)
                && seriesFindings.takesEarly(point.measurement().tally(), boardBaseline)) {
            suspect(point, boardBaseline);
        }
        proceed();
    }

    /** For a lane that has no count left to run. */
    public void screenAll(SeriesFindings seriesFindings) {
        Lane lane = seriesFindings.lane();
        seriesFindings.markScreened();
        seriesFindings
                .windows()
                .find(index -> soleSymptom(new Point(lane, index)), index -> seriesFindings.candidateAt(index) != null);
        IntStream.range(0, lane.size()).forEach(index -> screen(new Point(lane, index)));
        seriesFindings.closed().forEach(this::settleWindow);
    }

    private @Nullable BoardBaseline baselineOf(Point point) {
        String board = point.measurement().validOn();
        return board == null ? null : bySeries.apply(point.lane()).control().on(board);
    }

    private Optional<Symptom> soleSymptom(Point point) {
        BoardBaseline boardBaseline = baselineOf(point);
        Tally tally = point.measurement().tally();
        return Symptom.commonest(tally)
                .filter(it -> boardBaseline != null
                        && it.in(tally) == tally.failures()
                        && Suspicion.of(tally, boardBaseline).contains(it));
    }

    /** Call when a point's candidate has closed. Settles the stretches of a window on either side of it. */
    private void settleWindow(Point closed) {
        SeriesFindings seriesFindings = bySeries.apply(closed.lane());
        Windows windows = seriesFindings.windows();
        for (Point next : closed.neighbours()) {
            if (!windows.isInside(next.index())) {
                continue;
            }
            FindingEvidence finding = seriesFindings
                    .findings()
                    .get(Symptom.commonest(next.measurement().tally()).orElseThrow());
            Point below = new Point(closed.lane(), windows.below(next.index()));
            Point above = new Point(closed.lane(), windows.above(next.index()));
            if (finding == null || finding.at(closed.count()) == null) {
                windows.release(next.index(), next.index() + 1);
                suspect(next, Objects.requireNonNull(baselineOf(next)));
            } else if (finding.at(below.count()) != null && finding.at(above.count()) != null) {
                finding.join(closed.lane().series().counts().subList(below.index(), above.index()));
                windows.release(below.index(), above.index());
            }
        }
    }

    private void screen(Point point) {
        BoardBaseline boardBaseline = baselineOf(point);
        if (boardBaseline == null || bySeries.apply(point.lane()).windows().isInside(point.index())) {
            return;
        }
        Tally tally = point.measurement().tally();
        if (tally.failures() > 0) {
            suspect(point, boardBaseline);
        } else if (boardBaseline.tally().failures() > 0 && boardBaseline.shortfall() == 0) {
            if (!Suspicion.against(tally, boardBaseline.tally()).isEmpty()) {
                suspect(point, boardBaseline);
            }
        } else if (boardBaseline.tally().failures() > 0
                || (boardBaseline.units() == 0
                        && boardBaseline.control().delays().isEmpty())) {
            queue(boardBaseline).unscreened.add(point);
            busy.add(boardBaseline);
        }
        widenTo(point);
    }

    private void suspect(Point point, BoardBaseline boardBaseline) {
        SeriesFindings seriesFindings = bySeries.apply(point.lane());
        if (seriesFindings.candidateAt(point.index()) == null) {
            enqueue(seriesFindings.open(point, boardBaseline));
        }
    }

    /** Has a point checked on a board whatever its first measurement showed, unless it has been checked already. */
    public void insistOn(Point point, String board, Set<Symptom> symptoms) {
        SeriesFindings seriesFindings = bySeries.apply(point.lane());
        BoardBaseline boardBaseline = seriesFindings.control().on(board);
        Candidate known = seriesFindings.candidateAt(point.index());
        if (known == null || (known.state() == Candidate.State.WAITING && !known.hasRuns() && !known.unconditional())) {
            Candidate insisted = known == null ? seriesFindings.open(point, boardBaseline) : known;
            dequeue(insisted);
            insisted.insistOn(boardBaseline, symptoms);
            enqueue(insisted);
        }
    }

    private void enqueue(Candidate waiting) {
        queue(waiting.home()).waiting.add(waiting);
        busy.add(waiting.home());
        changed.add(waiting.home());
    }

    private void dequeue(Candidate leaving) {
        queue(leaving.home()).waiting.remove(leaving);
        queue(leaving.home()).active.remove(leaving);
        changed.add(leaving.home());
    }

    /** Checks a point beside a confirmed one, if its own first measurement may well have missed the window. */
    private void widenTo(Point point) {
        SeriesFindings seriesFindings = bySeries.apply(point.lane());
        if (point.measurement().validOn() == null
                || !seriesFindings.screened()
                || seriesFindings.windows().isInside(point.index())) {
            return;
        }
        seriesFindings.findings().forEach((symptom, finding) -> {
            for (Point neighbour : point.neighbours()) {
                CheckResult confirmed = finding.at(neighbour.count());
                if (confirmed != null
                        && !finding.has(point.count())
                        && finding.mayHaveEscaped(point.measurement(), confirmed)) {
                    insistOn(point, confirmed.board(), Set.of(symptom));
                }
            }
        });
    }

    public void baselineGrew(BoardBaseline boardBaseline) {
        BoardQueue queue = queue(boardBaseline);
        List<Point> unscreened = List.copyOf(queue.unscreened);
        queue.unscreened.clear();
        unscreened.forEach(this::screen);
        List.copyOf(queue.checking).forEach(it -> judge(it, it.checkOn(boardBaseline)));
        changed.add(boardBaseline);
        proceed();
    }

    public void checked(Point point, String board, UnitReading reading) {
        SeriesFindings seriesFindings = bySeries.apply(point.lane());
        BoardBaseline boardBaseline = seriesFindings.control().on(board);
        Candidate checked = seriesFindings.candidateAt(point.index());
        if (checked == null) {
            // It was dismissed while this unit ran. It stays closed, so that the unit's key is not used again.
            if (!seriesFindings.windows().isInside(point.index())) {
                seriesFindings.close(seriesFindings.open(point, boardBaseline), null);
            }
            return;
        }
        Check check = checked.checkOn(boardBaseline);
        if (!check.decided()) {
            check.record(reading);
            queue(boardBaseline).checking.add(checked);
            judge(checked, check);
            proceed();
        }
    }

    private void judge(Candidate candidate, Check check) {
        SeriesFindings seriesFindings = bySeries.apply(candidate.point().lane());
        check.judge(
                candidate.state() == Candidate.State.CONFIRMED
                        ? candidate.standardElsewhere()
                        : Thresholds.confirmation(
                                listener.points()
                                        * (seriesFindings.lane().series().live() ? Thresholds.LIVE_WEIGHT : 1),
                                seriesFindings.findings().containsKey(Symptom.HANG)));
        if (!check.decided()) {
            return;
        }
        queue(check.boardBaseline()).checking.remove(candidate);
        CheckResult filed = seriesFindings.file(candidate.point(), check, arch);
        if (candidate.state() == Candidate.State.CONFIRMED) {
            triedElsewhere(candidate, check, seriesFindings);
        } else if (candidate.state() != Candidate.State.DROPPED
                && !check.boardBaseline().givenUp()) {
            dequeue(candidate);
            seriesFindings.close(candidate, check);
            confirm(candidate, check, filed, seriesFindings);
        }
    }

    private void confirm(Candidate closed, Check check, CheckResult filed, SeriesFindings seriesFindings) {
        for (Symptom symptom : check.shown()) {
            FindingEvidence finding =
                    seriesFindings.findings().computeIfAbsent(symptom, it -> new FindingEvidence(it, closed));
            finding.confirm(filed);
            if (finding.firstConfirmed().equals(closed)) {
                toTryElsewhere.add(closed);
            }
        }
        settleWindow(closed.point());
        if (closed.state() == Candidate.State.CONFIRMED) {
            listener.confirmed(closed.point(), check, arch);
            closed.point().neighbours().forEach(this::widenTo);
        }
    }

    private void triedElsewhere(Candidate firstConfirmed, Check check, SeriesFindings seriesFindings) {
        seriesFindings.findings().forEach((symptom, finding) -> {
            if (check.shown().contains(symptom)) {
                finding.showsOn(check.boardBaseline().board());
            } else if (check.absent().contains(symptom)
                    && finding.at(firstConfirmed.point().count()) != null) {
                finding.isCleanOn(check.boardBaseline().board());
            }
        });
        IntStream.range(0, seriesFindings.lane().size())
                .forEach(index -> widenTo(new Point(seriesFindings.lane(), index)));
        if (!firstConfirmed.wantsOtherBoards()) {
            toTryElsewhere.remove(firstConfirmed);
        }
    }

    /** Starts the candidates whose turn has come. */
    public void proceed() {
        for (BoardBaseline boardBaseline = changed.poll(); boardBaseline != null; boardBaseline = changed.poll()) {
            BoardQueue queue = queue(boardBaseline);
            while (queue.active.size() < BoardQueue.AT_ONCE && !queue.waiting.isEmpty()) {
                Candidate next = queue.waiting.iterator().next();
                if (boardBaseline.shortfall() > 0
                        && !next.unconditional()
                        && !Suspicion.evident(next.point().measurement().tally(), boardBaseline.tally())) {
                    break;
                }
                queue.waiting.remove(next);
                admit(next, queue);
            }
            if (!queue.hasCandidates() && queue.unscreened.isEmpty()) {
                busy.remove(boardBaseline);
            }
        }
    }

    /** Screens a candidate again, against a baseline that earlier ones have made longer. */
    private void admit(Candidate next, BoardQueue queue) {
        BoardBaseline boardBaseline = next.home();
        Tally tally = next.point().measurement().tally();
        SeriesFindings seriesFindings = bySeries.apply(next.point().lane());
        Set<Symptom> suspected = Suspicion.of(tally, boardBaseline);
        if (!suspected.isEmpty() || next.unconditional() || next.hasRuns()) {
            next.begin(suspected);

            queue.active.add(next);
            queue.checking.add(next);
            return;
        }
        seriesFindings.dismiss(next);
        settleWindow(next.point());
        if (boardBaseline.control().isSick(boardBaseline)) {
            // The board's own failures would hide a race at this point.
            List<BoardBaseline> healthy = boardBaseline.control().healthy();
            Symptom.commonest(tally)
                    .filter(it -> !healthy.isEmpty())
                    .ifPresent(it -> insistOn(
                            next.point(),
                            healthy.get(next.point().index() % healthy.size()).board(),
                            Set.of(it)));
        }
    }
}
