package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes one grid's points from first measurement to finding. It only ever changes on a result. */
final class Court {
    private final Function<Lane, Dossier> dossiers;
    private final Listener listener;
    private final Map<Bench, Docket> dockets = new HashMap<>();
    private final Set<Bench> busy = new LinkedHashSet<>();
    private final Set<Case> witnesses = new LinkedHashSet<>();
    private final Deque<Bench> stirred = new ArrayDeque<>();

    private final String arch;

    /** What it needs from the sweep, and tells it. */
    interface Listener {
        long points();

        /** A check confirmed a point; its series has the findings. */
        void confirmed(Point point, Check check, String arch);
    }

    Court(String arch, Function<Lane, Dossier> dossiers, Listener listener) {
        this.arch = arch;

        this.dossiers = dossiers;
        this.listener = listener;
    }

    /** The boards that have candidates, or passing points that still wait for a baseline to be compared with. */
    Set<Bench> busy() {
        return busy;
    }

    Docket docket(Bench bench) {
        return dockets.computeIfAbsent(bench, it -> new Docket());
    }

    Set<Case> witnesses() {
        return witnesses;
    }

    Set<String> boardsConfirmingAHang() {
        return busy.stream()
                .filter(bench -> docket(bench).active.stream()
                        .anyMatch(it -> it.peek(bench).seeksHang()))
                .map(Bench::board)
                .collect(Collectors.toSet());
    }

    boolean hasCases() {
        return busy.stream().anyMatch(it -> docket(it).hasCases());
    }

    /** Until a lane has a finding its hits are confirmed at once; the rest wait until all its counts have run. */
    void measured(Point point) {
        Dossier dossier = dossiers.apply(point.lane());
        Bench bench = benchOf(point);

        if (dossier.screened()) {
            screen(point);
        } else if (point.lane().pending() == 0) {
            dossier.markScreened();
            IntStream.range(0, point.lane().size()).forEach(index -> screen(new Point(point.lane(), index)));
        } else if (bench != null && dossier.takesEarly(point.measurement().tally(), bench)) {
            suspect(point, bench);
        }
        proceed();
    }

    private @Nullable Bench benchOf(Point point) {
        String board = point.measurement().validOn();
        return board == null ? null : dossiers.apply(point.lane()).control().on(board);
    }

    private void screen(Point point) {
        Bench bench = benchOf(point);
        if (bench == null) {
            return;
        }
        Tally tally = point.measurement().tally();
        if (tally.failures() > 0) {
            suspect(point, bench);
        } else if (bench.tally().failures() > 0 && bench.shortfall() == 0) {
            if (!Suspicion.against(tally, bench.tally()).isEmpty()) {
                suspect(point, bench);
            }
        } else if (bench.tally().failures() > 0
                || (bench.units() == 0 && bench.control().delays().isEmpty())) {
            docket(bench).unscreened.add(point);
            busy.add(bench);
        }
        widenTo(point);
    }

    private void suspect(Point point, Bench bench) {
        Dossier dossier = dossiers.apply(point.lane());
        if (dossier.caseAt(point.index()) == null) {
            enqueue(dossier.open(point, bench));
        }
    }

    /** Has a point checked on a board whatever its first measurement showed, unless it has been checked already. */
    void insistOn(Point point, String board, Set<Symptom> symptoms) {
        Dossier dossier = dossiers.apply(point.lane());
        Bench bench = dossier.control().on(board);
        Case known = dossier.caseAt(point.index());
        if (known == null || (known.state() == Case.State.WAITING && !known.hasRuns() && !known.unconditional())) {
            Case insisted = known == null ? dossier.open(point, bench) : known;
            dequeue(insisted);
            insisted.insistOn(bench, symptoms);
            enqueue(insisted);
        }
    }

    private void enqueue(Case waiting) {
        docket(waiting.home()).waiting.add(waiting);
        busy.add(waiting.home());
        stirred.add(waiting.home());
    }

    private void dequeue(Case leaving) {
        docket(leaving.home()).waiting.remove(leaving);
        docket(leaving.home()).active.remove(leaving);
        stirred.add(leaving.home());
    }

    /** Checks a point beside a confirmed one, if its own first measurement may well have missed the window. */
    private void widenTo(Point point) {
        Dossier dossier = dossiers.apply(point.lane());
        if (point.measurement().validOn() == null || !dossier.screened()) {
            return;
        }
        dossier.findings().forEach((symptom, finding) -> {
            for (Point neighbour : point.neighbours()) {
                CheckView confirmed = finding.at(neighbour.count());
                if (confirmed != null && finding.mayHaveEscaped(point.measurement(), confirmed)) {
                    insistOn(point, confirmed.board(), Set.of(symptom));
                }
            }
        });
    }

    void baselineGrew(Bench bench) {
        Docket docket = docket(bench);
        List<Point> unscreened = List.copyOf(docket.unscreened);
        docket.unscreened.clear();
        unscreened.forEach(this::screen);
        List.copyOf(docket.checking).forEach(it -> weigh(it, it.checkOn(bench)));
        stirred.add(bench);
        proceed();
    }

    void checked(Point point, String board, Reading reading) {
        Dossier dossier = dossiers.apply(point.lane());
        Bench bench = dossier.control().on(board);
        Case checked = dossier.caseAt(point.index());
        if (checked == null) {
            // It was dismissed while this unit ran. It stays closed, so that the unit's key is not used again.
            dossier.close(dossier.open(point, bench), null);
            return;
        }
        Check check = checked.checkOn(bench);
        if (!check.decided()) {
            check.record(reading);
            docket(bench).checking.add(checked);
            weigh(checked, check);
            proceed();
        }
    }

    private void weigh(Case weighed, Check check) {
        Dossier dossier = dossiers.apply(weighed.point().lane());
        check.weigh(
                weighed.state() == Case.State.CONFIRMED
                        ? weighed.standardElsewhere()
                        : Standards.confirmation(
                                listener.points(), dossier.findings().containsKey(Symptom.HANG)));
        if (!check.decided()) {
            return;
        }
        docket(check.bench()).checking.remove(weighed);
        CheckView filed = dossier.file(weighed.point(), check, arch);
        if (weighed.state() == Case.State.CONFIRMED) {
            triedElsewhere(weighed, check, dossier);
        } else if (weighed.state() != Case.State.DROPPED && !check.bench().givenUp()) {
            dequeue(weighed);
            dossier.close(weighed, check);
            confirm(weighed, check, filed, dossier);
        }
    }

    private void confirm(Case closed, Check check, CheckView filed, Dossier dossier) {
        for (Symptom symptom : check.shown()) {
            Finding finding = dossier.findings().computeIfAbsent(symptom, it -> new Finding(it, closed));
            finding.confirm(filed);
            if (finding.witness().equals(closed)) {
                witnesses.add(closed);
            }
        }
        if (closed.state() == Case.State.CONFIRMED) {
            listener.confirmed(closed.point(), check, arch);
            closed.point().neighbours().forEach(this::widenTo);
        }
    }

    private void triedElsewhere(Case witness, Check check, Dossier dossier) {
        dossier.findings().forEach((symptom, finding) -> {
            if (check.shown().contains(symptom)) {
                finding.showsOn(check.bench().board());
            } else if (check.absent().contains(symptom)
                    && finding.at(witness.point().count()) != null) {
                finding.isCleanOn(check.bench().board());
            }
        });
        IntStream.range(0, dossier.lane().size()).forEach(index -> widenTo(new Point(dossier.lane(), index)));
        if (!witness.wantsOtherBoards()) {
            witnesses.remove(witness);
        }
    }

    /** Starts the candidates whose turn has come. */
    void proceed() {
        for (Bench bench = stirred.poll(); bench != null; bench = stirred.poll()) {
            Docket docket = docket(bench);
            while (docket.active.size() < Docket.AT_ONCE && !docket.waiting.isEmpty()) {
                Case next = docket.waiting.iterator().next();
                if (bench.shortfall() > 0
                        && !next.unconditional()
                        && !Suspicion.evident(next.point().measurement().tally(), bench.tally())) {
                    break;
                }
                docket.waiting.remove(next);
                admit(next, docket);
            }
            if (!docket.hasCases() && docket.unscreened.isEmpty()) {
                busy.remove(bench);
            }
        }
    }

    /** Screens a candidate again, against a baseline that earlier ones have made longer. */
    private void admit(Case next, Docket docket) {
        Bench bench = next.home();
        Tally tally = next.point().measurement().tally();
        Dossier dossier = dossiers.apply(next.point().lane());
        Set<Symptom> suspected = Suspicion.of(tally, bench);
        if (!suspected.isEmpty() || next.unconditional() || next.hasRuns()) {
            next.begin(suspected);

            docket.active.add(next);
            docket.checking.add(next);
            return;
        }
        dossier.dismiss(next);
        if (bench.control().isSick(bench)) {
            // The board's own failures would hide a race at this point.
            List<Bench> healthy = bench.control().healthy();
            Symptom.commonest(tally)
                    .filter(it -> !healthy.isEmpty())
                    .ifPresent(it -> insistOn(
                            next.point(),
                            healthy.get(next.point().index() % healthy.size()).board(),
                            Set.of(it)));
        }
    }
}
