package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.coordinator.sweep.model.Actor;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Coverage;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.MeasuredPoint;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.PointTotals;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The middle of the Markdown report: for each actor, what each position's counts did. */
final class ActorsSection {
    private static final int MOST_ROWS = 60;

    private final SweepSnapshot sweep;
    private final Markdown page;
    private final Map<List<String>, Tally> baselines = new HashMap<>();

    ActorsSection(SweepSnapshot sweep, Markdown page) {
        this.sweep = sweep;
        this.page = page;
        sweep.controls().stream()
                .filter(it -> it.kind() == ControlResult.Kind.BASELINE)
                .forEach(it -> baselines.put(key(it.ref(), it.board()), it.tally()));
    }

    private static List<String> key(@Nullable String ref, @Nullable String board) {
        return List.of(Objects.toString(ref, ""), Objects.toString(board, ""));
    }

    void write() {
        page.heading(2, "Actors");
        page.paragraph("These are first measurements: a failure here is a finding only if it is listed as one. "
                + CountMap.LEGEND);
        for (Actor actor : sweep.actors()) {
            List<LaneSnapshot> lanes = sweep.lanesOf(actor);
            page.heading(3, actor.name() + ": " + sweep.statusOf(actor));
            page.paragraph(actor.file() + ": "
                    + (lanes.isEmpty() ? "no sites" : PointTotals.ofLanes(lanes).text()) + ".");
            // Pairs come in hundreds of series with a point or two each.
            List<LaneSnapshot> listed = lanes.stream()
                    .filter(it -> it.series().with() == null || it.failed())
                    .toList();
            List<LaneSnapshot> shown = listed.size() <= MOST_ROWS
                    ? listed
                    : listed.stream()
                            .sorted(HeatMap.WORST_FIRST)
                            .limit(MOST_ROWS)
                            .toList();
            if (!shown.isEmpty()) {
                page.table(
                        List.of(
                                "Position",
                                "Points",
                                "Counts that fail most",
                                "Rate",
                                "Baseline",
                                "Kind",
                                "Counts that hang"),
                        shown.stream().map(this::row).toList());
                map(shown);
            }
            if (shown.size() < lanes.size()) {
                page.paragraph("The JSON and CSV reports have " + (lanes.size() - shown.size()) + " more series.");
            }
            sweep.plan().versions().forEach(version -> coverage(version, actor));
        }
    }

    private void map(List<LaneSnapshot> lanes) {
        List<LaneSnapshot> fine = lanes.stream()
                .filter(it -> it.series().counts().equals(sweep.plan().counts()) && !it.dead())
                .toList();
        if (!fine.isEmpty()) {
            page.code("text", new CountMap(sweep.plan().counts()).draw(fine, this::label));
        }
    }

    private String label(LaneSnapshot lane) {
        return lane.series().place() + (sweep.severalArchs() ? " on " + lane.arch() : "");
    }

    private static double wrong(Measurement measurement) {
        Tally tally = measurement.tally();
        return new Rate(tally.failures() - tally.hangs(), tally.runs()).value();
    }

    private List<String> row(LaneSnapshot lane) {
        String points = lane.dead() ? "dead: compiled out" : lane.totals().text();
        List<MeasuredPoint> failing = lane.failing();
        String hangs = countsWhere(failing, it -> it.tally().hangs() > 0);
        Measurement worst = failing.stream()
                .map(MeasuredPoint::measurement)
                .max(Comparator.comparingDouble(ActorsSection::wrong))
                .orElse(Measurement.PENDING);
        if (wrong(worst) == 0) {
            return List.of(label(lane), points, "", "", "", hangs.isEmpty() ? "" : "hang", hangs);
        }
        Tally tally = worst.tally();
        Tally baseline = baselines.getOrDefault(key(lane.series().ref(), worst.board()), Tally.NONE);
        String kinds = Stream.of(Symptom.values())
                .filter(kind -> kind != Symptom.MASKING
                        && failing.stream()
                                .anyMatch(it -> kind.in(it.measurement().tally()) > 0))
                .map(Json::word)
                .collect(Collectors.joining(", "));
        return List.of(
                label(lane),
                points,
                countsWhere(failing, it -> wrong(it) >= wrong(worst)),
                new Rate(tally.failures() - tally.hangs(), tally.runs()).fraction(),
                new Rate(baseline.failures() - baseline.hangs(), baseline.runs()).fraction(),
                kinds,
                hangs);
    }

    private static String countsWhere(List<MeasuredPoint> points, Predicate<Measurement> test) {
        return Counts.abridge(points.stream()
                .filter(it -> test.test(it.measurement()))
                .map(MeasuredPoint::count)
                .toList());
    }

    /** The calls of an actor that are compiled and have no point, and the sites that needed none. */
    private void coverage(SourceVersion version, Actor actor) {
        String where = version.ref() == null ? "" : " at " + version.ref();
        Coverage.rows(version).filter(it -> it.actor().equals(actor.name())).forEach(row -> {
            if (!row.notCompiled().isEmpty() || !row.sameAddress().isEmpty()) {
                page.paragraph("Sites that need no points" + where + ": "
                        + row.notCompiled().size() + " not compiled into this kernel, and "
                        + row.sameAddress().size() + " at the address of another.");
            }
            if (!row.refusals().isEmpty()) {
                page.table(
                        List.of("Call that cannot be hooked" + where, "Place", "Reason"),
                        row.refusals().stream()
                                .map(it -> List.of(it.name(), it.file() + ":" + it.line(), it.reason()))
                                .toList());
            }
        });
    }
}
