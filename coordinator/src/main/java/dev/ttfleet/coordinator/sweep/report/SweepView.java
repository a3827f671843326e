package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.Actor;
import dev.ttfleet.coordinator.sweep.plan.Escalation;
import dev.ttfleet.coordinator.sweep.plan.Series;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sweep at one moment.
 *
 * @param boards those that have run something
 * @param escalations those that have begun
 * @param stopped whether it ended at its first finding
 */
public record SweepView(
        SweepPlan plan,
        List<Board> boards,
        List<ControlView> controls,
        List<LaneView> lanes,
        List<Escalation> escalations,
        boolean stopped,
        long seed)
        implements Report {
    public static final String SIMULATED = "These results come from simulated boards, not from silicon.";

    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        switch (format) {
            case "json" -> new JsonReport(this, job).write(out);
            case "csv" -> new CsvReport(this).write(out);
            default -> out.write(new MarkdownReport(this, job).text());
        }
    }

    public List<FindingView> findings() {
        return lanes.stream().flatMap(it -> it.findings().stream()).toList();
    }

    public boolean severalArchs() {
        return !lanes.isEmpty()
                && !lanes.get(0).arch().equals(lanes.get(lanes.size() - 1).arch());
    }

    /** A point's id names its architecture only where the sweep has several. */
    public String id(Series series, int count, String arch) {
        return severalArchs() ? series.id(count) + "/" + arch : series.id(count);
    }

    public boolean simulated() {
        return boards.stream().anyMatch(Board::simulated);
    }

    /** The actors of all versions, by name, in the order in which they are swept. */
    List<Actor> actors() {
        var actors = new LinkedHashMap<String, Actor>();
        plan.versions().forEach(version -> version.hooks().actors().forEach(it -> actors.putIfAbsent(it.name(), it)));
        return List.copyOf(actors.values());
    }

    List<LaneView> lanesOf(Actor actor) {
        return lanes.stream()
                .filter(it -> it.series().delay().actor().equals(actor.name()))
                .toList();
    }

    String statusOf(Actor actor) {
        if (stopped) {
            return "stopped";
        }
        return lanesOf(actor).stream().allMatch(LaneView::settled) ? "done" : "pending";
    }

    /** One kind of control, summed over the boards of one architecture that are not sick. */
    Tally total(ControlView.Kind kind, @Nullable String ref, String arch) {
        return controls.stream()
                .filter(it -> it.kind() == kind
                        && Objects.equals(it.ref(), ref)
                        && it.arch().equals(arch)
                        && !it.sick())
                .map(ControlView::tally)
                .reduce(Tally.NONE, Tally::plus);
    }
}
