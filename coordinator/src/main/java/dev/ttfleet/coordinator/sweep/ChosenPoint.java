package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.sweep.after.Reproducer;
import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.plan.Counts;
import dev.ttfleet.coordinator.sweep.plan.Series;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import dev.ttfleet.coordinator.sweep.report.FindingView;
import dev.ttfleet.coordinator.sweep.report.LaneView;
import dev.ttfleet.coordinator.sweep.report.Measurement;
import dev.ttfleet.coordinator.sweep.report.SweepView;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The point of a sweep that a request names, and what the sweep learnt about it. */
record ChosenPoint(LaneView lane, int count) {
    private static final Pattern ID = Pattern.compile("([^/]+):(\\d{1,9})(?:/([^/]+))?");

    /** With no {@code point}, the best count of the first finding. */
    static ChosenPoint in(SweepView sweep, Value options) {
        checkBegun(sweep);
        return options.optional("point")
                .map(it -> named(sweep, it.text()))
                .orElseGet(() -> sweep.lanes().stream()
                        .filter(it -> !it.findings().isEmpty())
                        .findFirst()
                        .map(it ->
                                new ChosenPoint(it, it.findings().get(0).best().count()))
                        .orElseThrow(() -> new BadInputException("this sweep has no finding, so name a point, such as "
                                + example(sweep.lanes().get(0)))));
    }

    private static void checkBegun(SweepView sweep) {
        if (sweep.boards().isEmpty()) {
            throw new BadInputException("this sweep has not run anything yet");
        }
    }

    static ChosenPoint named(SweepView sweep, String typed) {
        checkBegun(sweep);
        String id = typed.strip();
        Matcher parts = ID.matcher(id);
        if (!parts.matches()) {
            throw new BadInputException(id + " is not a point's id; one looks like "
                    + example(sweep.lanes().get(0)));
        }
        List<LaneView> lanes = sweep.lanes().stream()
                .filter(it -> it.series().name().equals(parts.group(1))
                        && (parts.group(3) == null || it.arch().equals(parts.group(3))))
                .toList();
        if (lanes.isEmpty()) {
            String hint = Nearest.to(
                            parts.group(1),
                            sweep.lanes().stream().map(it -> it.series().name()).toList())
                    .map(it -> "did you mean " + it + ":" + parts.group(2) + "?")
                    .orElse("the JSON and CSV reports give each point's id");
            throw new BadInputException("this sweep has no point " + id + "; " + hint);
        }
        int count = Integer.parseInt(parts.group(2));
        List<ChosenPoint> points = lanes.stream()
                .filter(it -> it.series().counts().contains(count))
                .map(it -> new ChosenPoint(it, count))
                .toList();
        if (points.isEmpty()) {
            throw new BadInputException("this sweep has no point " + id + "; the counts there are "
                    + Counts.write(lanes.get(0).series().counts()));
        }
        ChosenPoint point = points.stream()
                .filter(it -> it.finding().isPresent())
                .findFirst()
                .orElse(points.get(0));
        if (point.lane.dead()) {
            throw new BadInputException(id + " is at a dead site, which is compiled out, so it delays nothing");
        }
        return point;
    }

    private static String example(LaneView lane) {
        return lane.series().id(lane.series().counts().get(0));
    }

    Series series() {
        return lane.series();
    }

    String id() {
        return series().id(count);
    }

    Version version(SweepView sweep) {
        return sweep.plan().versionOf(series());
    }

    Reproducer reproducer(SweepView sweep) {
        Version version = version(sweep);
        return new Reproducer(
                id(),
                lane.arch(),
                sweep.simulation(),
                version,
                sweep.plan().trial(),
                version.hooks().edits(series().delaysAt(count)));
    }

    private Optional<FindingView> finding() {
        return lane.findings().stream()
                .filter(it -> it.counts().contains(count))
                .findFirst();
    }

    private Measurement measurement() {
        return lane.measurements().get(series().counts().indexOf(count));
    }

    Optional<Symptom> symptom() {
        return finding()
                .map(FindingView::kind)
                .or(() -> Symptom.commonest(measurement().tally()));
    }

    /** The board that confirmed or measured it, then the others where its finding shows. */
    List<String> boards() {
        return finding()
                .map(found -> Stream.concat(
                        found.confirmations().stream()
                                .filter(it -> it.count() == count)
                                .map(CheckView::board),
                        found.shownOn().stream()))
                .orElseGet(() -> Stream.ofNullable(measurement().validOn()))
                .distinct()
                .toList();
    }

    /** Whether other boards are known not to show it. */
    boolean confined() {
        return finding().filter(it -> !it.onlyOn().isEmpty()).isPresent();
    }

    String checkedBoard(SweepView sweep, Value typed) {
        String id = typed.text().strip().toLowerCase(Locale.ROOT);
        sweep.boards().stream()
                .filter(it -> it.id().equals(id) && !it.arch().equals(lane.arch()))
                .findFirst()
                .ifPresent(board -> {
                    throw typed.refuse("is a " + board.arch() + " board, and the point is " + lane.arch()
                            + "'s; name the point " + id() + "/" + board.arch());
                });
        return id;
    }
}
