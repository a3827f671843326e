package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The point of a sweep that a request names, and what the sweep learnt about it. */
record ChosenPoint(
        StoredSweep sweep, Series series, int count, String arch, StoredSweep.PointRow row, boolean namedAsItRan) {
    /** With no {@code point}, the best count of the first finding. */
    static ChosenPoint in(StoredSweep sweep, Value options) {
        if (sweep.boards().isEmpty()) {
            throw new BadInputException("this sweep has not run anything yet");
        }
        PointId typed = parse(
                sweep.plan(),
                options.optional("point")
                        .map(Value::text)
                        .or(() -> sweep.findings().stream().findFirst().map(StoredSweep.FindingRow::point))
                        .map(sweep::withinTest)
                        .orElseThrow(() -> new BadInputException(
                                "this sweep has no finding, so name a point, such as " + example(sweep.plan()))));
        // A point that ran only live may be named without that word.
        List<StoredSweep.PointRow> own = sweep.pointsOf(typed.series());
        List<StoredSweep.PointRow> live = own.isEmpty() ? sweep.pointsOf(typed.series() + Series.LIVE) : List.of();
        PointId id = live.isEmpty() ? typed : new PointId(typed.series() + Series.LIVE, typed.count(), typed.arch());
        List<StoredSweep.PointRow> rows = (live.isEmpty() ? own : live)
                .stream()
                        .filter(it -> id.arch() == null || id.arch().equals(it.arch()))
                        .toList();
        List<Integer> counts =
                rows.stream().map(ChosenPoint::countOf).distinct().toList();
        Series series = seriesOf(sweep.plan(), id, counts);
        List<ChosenPoint> points = rows.stream()
                .filter(it -> countOf(it) == id.count())
                .map(it -> new ChosenPoint(
                        sweep, series, id.count(), Objects.requireNonNull(it.arch()), it, live.isEmpty()))
                .toList();
        if (points.isEmpty()) {
            throw new BadInputException("this sweep has no point " + id
                    + (counts.isEmpty() ? "" : "; the counts there are " + Counts.write(counts)));
        }
        ChosenPoint point = points.stream()
                .filter(it -> it.finding().isPresent())
                .findFirst()
                .orElse(points.get(0));
        if (Measurement.DEAD.equals(point.row.reason())) {
            throw new BadInputException(id + " is at a dead site, which is compiled out, so it delays nothing");
        }
        return point;
    }

    static PointId parse(SweepPlan plan, String typed) {
        return PointId.parse(typed.strip())
                .orElseThrow(() ->
                        new BadInputException(typed.strip() + " is not a point's id; one looks like " + example(plan)));
    }

    static Series seriesOf(SweepPlan plan, PointId id, List<Integer> counts) {
        return plan.versions().stream()
                .flatMap(it -> it.series(id.series(), counts).stream())
                .findFirst()
                .orElseThrow(() -> new BadInputException("this sweep has no point " + id + "; "
                        + Nearest.to(id.series(), seriesNames(plan))
                                .map(it -> "did you mean " + it + ":" + id.count() + "?")
                                .orElse("the JSON and CSV reports give each point's id")));
    }

    private static List<String> seriesNames(SweepPlan plan) {
        return plan.versions().stream()
                .flatMap(version -> version.hooks().delays().stream().map(it -> version.prefix() + it.name()))
                .toList();
    }

    private static String example(SweepPlan plan) {
        return seriesNames(plan).stream().findFirst().orElse("math:start") + ":"
                + plan.counts().get(0);
    }

    private static int countOf(StoredSweep.PointRow row) {
        return PointId.parse(row.id()).orElseThrow().count();
    }

    /** Follow-ups always use plain NOPs. */
    Series plainSeries() {
        return series.as(Delays.COMPILED);
    }

    /** For a live point of a finding, the count at which plain NOPs showed that finding. */
    int plainCount() {
        return finding()
                .filter(it -> series.live() && namedAsItRan)
                .map(StoredSweep.FindingRow::compiled)
                .map(StoredSweep.PlainRow::count)
                .orElse(count);
    }

    String id() {
        return series.id(count);
    }

    SourceVersion version() {
        return sweep.plan().versionOf(series);
    }

    private Optional<StoredSweep.FindingRow> finding() {
        return sweep.findings().stream()
                .filter(it -> it.arch().equals(arch)
                        && it.counts().contains(count)
                        && PointId.parse(sweep.withinTest(it.point()))
                                .orElseThrow()
                                .series()
                                .equals(series.name()))
                .findFirst();
    }

    Optional<Symptom> symptom() {
        return finding().map(StoredSweep.FindingRow::kind).or(() -> Symptom.commonest(row.tally()));
    }

    /** The boards that confirmed or measured it, then the others where its finding shows. */
    List<String> boards() {
        return finding()
                .map(found -> Stream.concat(
                        sweep.confirmations().stream()
                                .filter(it -> it.point().equals(row.id())
                                        && it.shown().contains(found.kind()))
                                .map(StoredSweep.CheckRow::board),
                        found.shownOn().stream()))
                .orElseGet(() -> Stream.ofNullable(row.board()).filter(it -> row.runs() > 0))
                .distinct()
                .toList();
    }

    /** Whether other boards are known not to show it. */
    boolean confined() {
        return finding().filter(it -> !it.onlyOn().isEmpty()).isPresent();
    }

    String checkedBoard(Value typed) {
        String id = typed.text().strip().toLowerCase(Locale.ROOT);
        sweep.boards().stream()
                .filter(it -> it.id().equals(id) && !it.arch().equals(arch))
                .findFirst()
                .ifPresent(board -> {
                    throw typed.refuse("is a " + board.arch() + " board, and the point is " + arch
                            + "'s; name the point " + id() + "/" + board.arch());
                });
        return id;
    }
}
