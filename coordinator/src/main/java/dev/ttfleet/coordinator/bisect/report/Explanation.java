package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Phase;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.level.Rules.Method;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief.Effect;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in a few sentences how a search ended, and what to do about it. */
public final class Explanation {
    private static final int MOST_LISTED = 8;

    private final LevelSnapshot findings;
    private final CommitGraph history;
    private final Answer answer;
    private final int badEnd;
    private final Rules rules;

    private Explanation(LevelSnapshot findings, Answer answer) {
        this.findings = findings;
        this.history = findings.history();
        this.answer = answer;
        this.rules = findings.rules();
        this.badEnd = history.graph().badEnd();
    }

    public static String of(LevelSnapshot findings, Answer answer) {
        return (new Explanation(findings, answer).text() + " " + builds(findings)).strip();
    }

    /** Says which builds the answer rests on, if that could be in doubt. */
    static String builds(LevelSnapshot findings) {
        return !findings.restsOnCleanBuilds()
                ? ""
                : findings.phase() == Phase.CONFIRM
                        ? "Clean builds on either side confirm it."
                        : "This rests on clean builds alone.";
    }

    static String opening(Rules rules) {
        return rules.findsFix() ? "The commit that mended it is " : "The first bad commit is ";
    }

    private String text() {
        String older = rules.end(false);
        String newer = rules.end(true);
        String before = Json.word(rules.oriented(Mark.GOOD));
        String after = Json.word(rules.oriented(Mark.BAD));
        List<Integer> nodes = answer.nodes();
        return switch (answer.reason()) {
            case FIRST_BAD -> opening(rules) + named(nodes.get(0)) + "." + effect() + confidence();
            case HIDDEN ->
                "Commits that cannot be tested hide the culprit. It is one of " + nodes.size() + ": " + listed(nodes)
                        + "." + effect() + confidence();
            case BAD_END_IS_GOOD ->
                "The " + newer + ", " + withValue(badEnd) + ", tested " + before + " twice" + otherEnd(Graph.GOOD_END)
                        + advice(badEnd);
            case GOOD_END_IS_BAD ->
                "The " + older + ", " + withValue(Graph.GOOD_END) + ", tested " + after + " twice" + otherEnd(badEnd)
                        + advice(Graph.GOOD_END);
            case ENDS_ALIKE -> "The ends behave alike: " + ends() + ". No commit is to blame." + confidence();
            case BAD_MERGE_BASE ->
                "The merge base " + history.shortId(nodes.get(0)) + " is " + after + " already: "
                        + (rules.findsFix()
                                ? "the fault came in between it and the old end, " + history.shortId(Graph.GOOD_END)
                                        + ", so the new end never had it."
                                : "the fault is older than the range, and was fixed between it and the good end, "
                                        + history.shortId(Graph.GOOD_END)
                                        + ". Take that fix, or bisect from an older good commit to the merge base.");
            case ENDS_REVERSED ->
                "The ends behave the other way round: the " + older + ", " + withValue(Graph.GOOD_END) + ", is "
                        + (rules.findsFix() ? "better" : "worse") + " than the " + newer + ", " + withValue(badEnd)
                        + ". To find the commit that made things "
                        + (rules.findsFix() ? "worse, leave out" : "better, set") + " find: fix."
                        + (rules.metric() == null ? "" : " Or is metric.better the wrong way round?");
            case CONTRADICTION -> contradiction(nodes.get(0), nodes.get(1));
            case END_UNTESTABLE ->
                nodes.stream().map(this::untestableEnd).collect(Collectors.joining(" "))
                        + (nodes.stream().flatMap(findings::probesOf).anyMatch(Probe::lacksCommand)
                                ? " If the test is newer than that commit, carry its file to every commit with --with FILE (bisect.with)."
                                : " That leaves too little to blame a commit on; mend the job or choose another end.");
            case BUDGET_SPENT ->
                "No answer after " + Nouns.count(findings.runs(), "run") + ": " + ends() + ". If there is a culprit,"
                        + " it is likely among " + Nouns.count(nodes.size(), "commit") + ": " + listed(nodes)
                        + ". Raise bisect.max_runs to go further.";
        };
    }

    /** For an end that is not what the job says. */
    private String advice(int end) {
        if ((end == badEnd) != rules.findsFix()) {
            return rules.metric() == null
                    ? " If the test fails only now and then, set flaky: true."
                    : " Check the threshold, or leave it out to calibrate each board.";
        }
        return " Try " + (rules.findsFix() ? "a newer new end" : "an older good end")
                + (rules.metric() == null
                        ? ", and see in its log that it fails for the reason you expect."
                        : ", or leave the threshold out to calibrate each board.");
    }

    private String named(int node) {
        return history.shortId(node)
                + history.commit(history.id(node))
                        .map(commit -> " \"" + commit.subject() + "\" by " + commit.author())
                        .orElse("");
    }

    private String listed(List<Integer> nodes) {
        return nodes.stream().limit(MOST_LISTED).map(history::shortId).collect(Collectors.joining(", "))
                + (nodes.size() > MOST_LISTED ? " and " + (nodes.size() - MOST_LISTED) + " more" : "");
    }

    private String otherEnd(int end) {
        return findings.belief().untestable().contains(end)
                ? ", and the other end could not be tested."
                : ", so the ends behave alike and no commit is to blame.";
    }

    private String contradiction(int bad, int good) {
        Metric metric = findings.rules().metric();
        String facts = bad == good
                ? history.shortId(bad) + " was both " + verdict(bad, Mark.BAD) + " and " + verdict(good, Mark.GOOD)
                : history.shortId(bad) + " was " + verdict(bad, Mark.BAD) + ", but the later commit "
                        + history.shortId(good) + " was " + verdict(good, Mark.GOOD);
        return "The verdicts contradict each other: " + facts + ". The test looks flaky, or depends on where it runs; "
                + (metric == null
                        ? "set flaky: true to search by failure rates."
                        : "leave the threshold out to calibrate each board and allow for noise.")
                + (bad == good ? "" : " If it was broken and mended within the range, start from the later commit.");
    }

    private String verdict(int node, Mark mark) {
        Reading reading = findings.probesOf(node)
                .map(Probe::reading)
                .filter(candidate -> candidate.mark() == rules.oriented(mark))
                .findFirst()
                .orElseThrow();
        Board board = reading.board();
        return Json.word(reading.mark())
                + (reading.values().isEmpty()
                        ? ""
                        : " at " + Formats.number(reading.values().get(0)))
                + (board == null ? "" : " on board " + board.id() + " of " + board.host());
    }

    private String untestableEnd(int end) {
        String why = findings.probesOf(end)
                .flatMap(probe -> Stream.ofNullable(probe.reason()))
                .findFirst()
                .map(reason -> " (" + reason + ")")
                .orElse("");
        return "The " + rules.end(end == badEnd) + ", " + history.shortId(end) + ", could not be tested" + why + ".";
    }

    private String ends() {
        return "the " + rules.end(false) + " " + record(Graph.GOOD_END) + ", and the " + rules.end(true) + " "
                + record(badEnd);
    }

    private String record(int node) {
        List<Reading> readings = findings.probesOf(node).map(Probe::reading).toList();
        int runs = readings.stream().mapToInt(Reading::runs).sum();
        if (findings.rules().method() == Method.CALIBRATED && runs > 0) {
            return "averaged " + mean(node).orElseThrow() + " in " + Nouns.count(runs, "run");
        }
        return "failed " + readings.stream().mapToInt(Reading::failures).sum() + " of " + Nouns.count(runs, "run");
    }

    private String withValue(int node) {
        return history.shortId(node) + mean(node).map(value -> " at " + value).orElse("");
    }

    private Optional<String> mean(int node) {
        return findings.mean(node).map(Formats::rounded);
    }

    private String effect() {
        Effect effect = findings.belief().effect();
        if (effect == null) {
            return "";
        }
        Double change = effect.change();
        if (change != null) {
            return " It " + (change < 0 ? "lowers" : "raises") + " the metric by about "
                    + Formats.percent(Math.abs(change)) + ".";
        }
        Double before = effect.goodFailureRate();
        Double after = effect.badFailureRate();
        return before == null || after == null
                ? ""
                : " It " + (rules.findsFix() ? "lowers" : "raises") + " the failure rate from about "
                        + Formats.percent(before) + " to " + Formats.percent(after) + ".";
    }

    private String confidence() {
        Double confidence = answer.confidence();
        return confidence == null ? "" : " Confidence: " + Formats.probability(confidence) + ".";
    }
}
