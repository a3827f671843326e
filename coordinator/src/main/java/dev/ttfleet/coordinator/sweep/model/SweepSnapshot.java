package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.Simulation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep at one moment.
 *
 * @param boards those that have run something
 * @param escalations those that have begun
 * @param stopped whether it ended at its first finding
 * @param moreToCome whether it may open further lanes, as compiled ones follow live ones
 * @param remarks sentences on live delays: why some points are compiled, and failures that were not traced to a site
 */
public record SweepSnapshot(
        SweepPlan plan,
        List<Board> boards,
        List<ControlResult> controls,
        List<LaneSnapshot> lanes,
        List<Escalation> escalations,
        boolean stopped,
        long seed,
        boolean moreToCome,
        List<String> remarks,
        boolean outOfBudget,
        UndelayedOutputs.Comparison outputs) {

    public long points() {
        return lanes.stream().mapToLong(it -> it.measurements().size()).sum();
    }

    public List<Escalation> escalationsLeft() {
        return Stream.of(Escalation.values())
                .filter(it -> !escalations.contains(it))
                .toList();
    }

    public PointTotals totals() {
        return PointTotals.ofLanes(lanes);
    }

    /** The runs that each clean point has had: the job's, unless the budget ran out before the second looks. */
    public int runsAPoint() {
        return !outOfBudget
                ? plan.trial().runs()
                : lanes.stream()
                        .flatMap(it -> it.measurements().stream())
                        .filter(it -> it.status() == Measurement.Status.DONE
                                && it.tally().failures() == 0)
                        .mapToInt(it -> it.tally().runs())
                        .min()
                        .orElse(1);
    }

    public List<Finding> findings() {
        List<Finding> all = lanes.stream().flatMap(it -> it.findings().stream()).toList();
        List<Finding> live = all.stream().filter(it -> it.series().live()).toList();
        // One race is one finding, although both ways show it.
        return all.stream()
                .filter(it -> live.stream().noneMatch(first -> first.isShownBy(it)))
                .map(found -> !found.series().live()
                        ? found
                        : all.stream()
                                .filter(found::isShownBy)
                                .findFirst()
                                .map(twin -> found.withPlain(twin.best()))
                                .orElse(found))
                .toList();
    }

    public boolean severalArchs() {
        return !lanes.isEmpty()
                && !lanes.get(0).arch().equals(lanes.get(lanes.size() - 1).arch());
    }

    /** A point's id names its architecture only where the sweep has several. */
    public String id(Series series, int count, String arch) {
        return id(series.id(count), arch);
    }

    public String id(String point, String arch) {
        return severalArchs() ? point + "/" + arch : point;
    }

    public Simulation simulation() {
        return Simulation.of(boards);
    }

    /** The parts of the kernels in which no delay is tried, in sentences. */
    public List<String> gaps() {
        List<String> archs = boards.stream().map(Board::arch).distinct().toList();
        return plan.versions().stream()
                .flatMap(it -> Coverage.gaps(it, archs).stream())
                .toList();
    }

    /** The actors of all versions, by name, in the order in which they are swept. */
    public List<Actor> actors() {
        var actors = new LinkedHashMap<String, Actor>();
        plan.versions().forEach(version -> version.hooks().actors().forEach(it -> actors.putIfAbsent(it.name(), it)));
        return List.copyOf(actors.values());
    }

    public List<LaneSnapshot> lanesOf(Actor actor) {
        return lanes.stream()
                .filter(it -> it.series().delay().actor().equals(actor.name()))
                .toList();
    }

    public String statusOf(Actor actor) {
        if (stopped) {
            return "stopped";
        }
        return !moreToCome
                        && lanes.stream()
                                .allMatch(it -> it.settled()
                                        || !it.series().delay().actor().equals(actor.name()))
                ? "done"
                : "pending";
    }

    public List<ControlResult> controls(ControlResult.Kind kind) {
        return controls.stream().filter(it -> it.kind() == kind).toList();
    }

    /** The controls besides the baselines. */
    public List<ControlResult> otherControls() {
        return controls.stream()
                .filter(it -> it.kind() != ControlResult.Kind.BASELINE)
                .toList();
    }

    /** One kind of control, summed over the boards of one architecture that are not sick. */
    Tally total(ControlResult.Kind kind, @Nullable String ref, String arch) {
        return controls.stream()
                .filter(it -> it.kind() == kind
                        && Objects.equals(it.ref(), ref)
                        && it.arch().equals(arch)
                        && !it.sick())
                .map(ControlResult::tally)
                .reduce(Tally.NONE, Tally::plus);
    }
}
