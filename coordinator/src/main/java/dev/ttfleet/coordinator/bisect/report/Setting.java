package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.level.Rules.Better;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says what a bisect searches, and how. */
public final class Setting {
    private Setting() {}

    /** A line each. */
    public static List<String> describe(Range range, Rules rules) {
        List<Commit> commits = range.commits();
        return List.of(
                "Repository: " + range.bad().repo(),
                (rules.findsFix() ? "Old end, which fails: " : "Good end: ") + named(range.good()),
                (rules.findsFix() ? "New end, which passes: " : "Bad end: ") + named(commits.get(commits.size() - 1)),
                "Range: " + Nouns.count(commits.size(), "commit")
                        + (range.firstParent() ? ", first parents only" : "")
                        + (range.skip().isEmpty() ? "" : ", " + range.skip().size() + " on the skip list")
                        + (range.prebuilt().isEmpty()
                                ? ""
                                : ", " + range.prebuilt().size() + " between the ends prebuilt"),
                "Method: " + method(rules),
                "A hang is " + Json.word(rules.onHang()) + ", and a failed build is "
                        + Json.word(rules.onBuildFailure()));
    }

    /** A line each. */
    public static List<String> describe(Nesting nesting) {
        var lines = new ArrayList<String>();
        IntStream.range(0, nesting.pins().size())
                .boxed()
                .flatMap(depth -> nesting.pinsAt(depth).stream())
                .forEach(pin -> lines.add(
                        pin.isVersion()
                                ? "Watches " + pin.describe()
                                : "Follows " + pin.describe() + " into " + pin.name()));
        Optional.ofNullable(nesting.overlay())
                .ifPresent(it -> lines.add("Lays over every commit: " + String.join(", ", it.paths())));
        Optional.ofNullable(nesting.revert()).ifPresent(it -> lines.add("Reverts " + named(it)));
        Optional.ofNullable(nesting.fixRef()).ifPresent(it -> lines.add("Takes fixes from " + named(it)));
        if (!nesting.pins().isEmpty()) {
            lines.add("Repairs: at most " + Nouns.count(nesting.maxRepairs(), "build") + " for a commit, "
                    + (nesting.fixer() == null ? "without" : "with") + " a fixer");
        }
        return lines;
    }

    private static String named(Nesting.Located commit) {
        return Pin.nameOf(commit.checkout().repo()) + " "
                + CommitGraph.shorten(commit.checkout().commit());
    }

    private static String named(Commit commit) {
        return CommitGraph.shorten(commit.id()) + " " + commit.subject();
    }

    private static String method(Rules rules) {
        Metric metric = rules.metric();
        boolean higher = metric != null && metric.better() == Better.HIGHER;
        Double threshold = metric == null ? null : metric.threshold();
        String limit = threshold == null
                ? ""
                : "; a value " + (higher ? "below " : "above ") + Formats.number(threshold) + " is bad";
        String until = ", until " + Formats.probability(rules.confidence()) + " sure";
        String how = switch (rules.method()) {
            case PLAIN -> "plain";
            case FLAKY -> "failure rates" + until;
            case CALIBRATED ->
                "a metric (" + (higher ? "higher" : "lower") + " is better) calibrated on each board" + until;
        };
        return how
                + limit
                + (rules.badIf() == null ? "" : "; only a failure that matches " + rules.badIf() + " is bad")
                + (rules.byOutputs() ? "; output that differs between runs is bad" : "")
                + (rules.maxRuns() == null ? "" : "; at most " + Nouns.count(rules.maxRuns(), "run"));
    }

    /** Present where the range does not start at the good end. */
    public static Optional<String> baseNote(Range range) {
        if (range.bases().isEmpty()) {
            return Optional.empty();
        }
        String bases = range.bases().stream()
                .map(base -> CommitGraph.shorten(base.id()))
                .collect(Collectors.joining(" and "));
        return Optional.of("The good end, " + CommitGraph.shorten(range.good().id()) + ", is not "
                + (range.firstParent() ? "a first-parent" : "an")
                + " ancestor of the bad end, so the search starts from"
                + " their merge base " + bases + " and tests that too.");
    }
}
