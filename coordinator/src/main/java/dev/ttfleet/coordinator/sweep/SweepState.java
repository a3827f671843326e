package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.confirm.Check;
import dev.ttfleet.coordinator.sweep.confirm.Confirmations;
import dev.ttfleet.coordinator.sweep.confirm.FindingEvidence;
import dev.ttfleet.coordinator.sweep.confirm.SeriesFindings;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that a sweep has learnt. It changes on results alone, so feeding it the same ones again gives the same state. */
final class SweepState implements Confirmations.Listener {
    private final SweepPlan plan;
    private final long seed;
    private final Map<String, List<Grid>> gridsByArch = new TreeMap<>();
    private final Map<String, Board> boards = new TreeMap<>();
    private final Map<FindingEvidence, FindingLine> headlines = new LinkedHashMap<>();
    /** Grids with nothing observed, which stand for an architecture until its first result. */
    private final Map<String, List<Grid>> blank = new HashMap<>();

    private final Set<FindingEvidence> explained = new HashSet<>();
    private final @Nullable Hit hit;
    private boolean outOfBudget;
    private int escalations;
    private @Nullable Conclusion buildFailure;

    SweepState(SweepPlan plan, long seed, @Nullable Hit hit) {
        this.hit = hit;
        this.plan = plan;
        this.seed = seed;
    }

    void observe(Observation observation) {
        Result result = observation.result();
        Optional<Conclusion> broken = UnitReading.buildFailure(result);
        if (broken.isPresent()) {
            buildFailure = broken.get();
            return;
        }
        Board board = observation.board();
        if (board != null) {
            boards.put(board.id(), board);
        }
        UnitKey key = UnitKey.parse(observation.key());
        List<Grid> grids = gridsByArch.computeIfAbsent(key.arch(), this::gridsOf);
        blank.remove(key.arch());
        blank.remove("");
        if (!outOfBudget) {
            beginEscalationsUpTo(key, grids);
        }
        for (Grid grid : grids) {
            if (key.subject().startsWith(grid.version().prefix())) {
                grid.observe(key, board, UnitReading.of(result));
            }
        }
        grids.forEach(it -> it.confirmations().proceed());
        if (stopped()) {
            grids().stream().filter(it -> !it.allMeasured()).forEach(it -> it.stop("stopped at the first finding"));
        } else if (outOfBudget) {
            grids.stream().filter(it -> !it.allMeasured()).forEach(Grid::outOfBudget);
        } else {
            grids.forEach(Grid::advance);
            escalate();
        }
    }

    void endBudget() {
        outOfBudget = true;
        grids().forEach(Grid::outOfBudget);
    }

    boolean outOfBudget() {
        return outOfBudget;
    }

    /** A stored result shows that its step had begun, even if this release is still confirming a hit that the last one had dropped. */
    private void beginEscalationsUpTo(UnitKey key, List<Grid> grids) {
        while (escalations < plan.escalations().steps().size()
                && grids.stream().allMatch(Grid::allMeasured)
                && grids.stream().noneMatch(it -> it.knows(key.subject()))) {
            if (grids.get(0).escalations() == escalations) {
                escalations++;
            }
            grids.forEach(Grid::escalate);
        }
    }

    /** An architecture that came late catches up; the next step waits until all have reproduced nothing. */
    private void escalate() {
        List<Grid> grids = grids();
        while (true) {
            for (Grid grid : grids) {
                while (grid.escalations() < escalations && grid.allMeasured()) {
                    grid.escalate();
                }
            }
            boolean called = escalations < plan.escalations().forced()
                    || (!reproduced() && grids.stream().anyMatch(Grid::anyValid));
            if (escalations == plan.escalations().steps().size()
                    || !called
                    || !grids.stream()
                            .allMatch(it ->
                                    it.allMeasured() && !it.confirmations().hasCandidates())) {
                return;
            }
            escalations++;
        }
    }

    @Override
    public long points() {
        return grids().stream().mapToLong(Grid::points).sum();
    }

    /** A fix is judged where it matters most: at the old ref's failing counts, on the boards where they failed. */
    @Override
    public void confirmed(Point point, Check check, String arch) {
        List<Grid> grids = gridsOf(arch);
        Grid own = grids.stream()
                .filter(it ->
                        Objects.equals(it.version().ref(), point.lane().series().ref()))
                .findFirst()
                .orElseThrow();
        SeriesFindings seriesFindings = own.seriesFindings(point.lane());
        seriesFindings.findings().forEach((symptom, finding) -> {
            if (explained.add(finding) && !own.explain(seriesFindings, finding, symptom)) {
                headlines.put(finding, new FindingLine(finding, seriesFindings, arch));
            }
        });
        if (grids.size() > 1 && own.equals(grids.get(0))) {
            Grid fixed = grids.get(1);
            fixed.point(fixed.version().prefix()
                            + point.id().substring(own.version().prefix().length()))
                    .ifPresent(twin -> fixed.confirmations()
                            .insistOn(twin, check.boardBaseline().board(), check.shown()));
        }
    }

    /** One for each version, whether or not anything has run on that architecture. */
    List<Grid> gridsOf(String arch) {
        List<Grid> known = gridsByArch.get(arch);
        return known != null
                ? known
                : blank.computeIfAbsent(
                        arch,
                        it -> plan.versions().stream()
                                .map(version -> new Grid(plan, version, arch, seed, hit, this))
                                .toList());
    }

    /** The grids that have a result. */
    List<Grid> grids() {
        var grids = new ArrayList<Grid>();
        gridsByArch.values().forEach(grids::addAll);
        return grids;
    }

    /** The grids to report: before the first result, those of an architecture that is not known yet. */
    List<Grid> shown() {
        return gridsByArch.isEmpty() ? gridsOf("") : grids();
    }

    Set<String> archs() {
        return gridsByArch.keySet();
    }

    List<Board> boards() {
        return List.copyOf(boards.values());
    }

    Collection<FindingLine> headlines() {
        return headlines.values();
    }

    List<Escalation> escalationsBegun() {
        return plan.escalations().steps().subList(0, escalations);
    }

    long seed() {
        return seed;
    }

    boolean stopped() {
        return plan.stopAtFirstFinding() && reproduced();
    }

    /** With {@code delays: auto}, a finding that shows only live must not end a search that compiled points would go on with. */
    private boolean reproduced() {
        return explained.stream().anyMatch(it -> plan.delays() == Delays.LIVE || it.showsPlain());
    }

    Optional<Conclusion> buildFailure() {
        return Optional.ofNullable(buildFailure);
    }
}
