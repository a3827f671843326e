package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The search's verdicts as a log that {@code git bisect replay} takes, and from which git reaches the same answer. */
final class ReplayLog {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    private ReplayLog() {}

    static String of(LevelSnapshot findings) {
        CommitGraph history = findings.history();
        Range range = history.range();
        Answer answer = findings.answer();
        var log = new StringBuilder();
        LevelSnapshot.simulation(List.of(findings))
                .notice()
                .ifPresent(notice -> log.append("# ").append(notice).append('\n'));
        boolean fix = findings.rules().findsFix();
        log.append("git bisect start")
                .append(fix ? " '--term-old=broken' '--term-new=fixed'" : "")
                .append(range.firstParent() ? " '--first-parent'" : "")
                .append(Stream.concat(Stream.of(range.bad().commit()), startingPoints(findings).stream())
                        .map(id -> " '" + id + "'")
                        .collect(Collectors.joining("", "", "\n")));
        // Verdicts that point nowhere would lead git to a commit that the evidence does not support.
        if (!findings.candidates().isEmpty()) {
            Belief belief = findings.belief();
            belief.untestable().forEach(node -> mark(log, history, "skip", node));
            belief.good().forEach(node -> mark(log, history, fix ? "broken" : "good", node));
            // Git keeps only the last bad commit that it is given.
            belief.bad().forEach(node -> mark(log, history, fix ? "fixed" : "bad", node));
        }
        if (answer != null) {
            log.append("# ").append(oneLine(Explanation.of(findings, answer))).append('\n');
        }
        return log.toString();
    }

    /** Until git has seen a good ancestor, it asks for the merge base with every good commit, so those come first. */
    private static List<String> startingPoints(LevelSnapshot findings) {
        Range range = findings.history().range();
        List<String> bases = range.bases().stream().map(Commit::id).toList();
        List<String> candidates = findings.candidates();
        boolean cleared = !bases.isEmpty() && !candidates.isEmpty() && Collections.disjoint(bases, candidates);
        return cleared ? bases : List.of(range.good().id());
    }

    private static void mark(StringBuilder log, CommitGraph history, String word, int node) {
        String id = history.id(node);
        String subject = history.commit(id)
                .map(commit -> " " + oneLine(commit.subject()))
                .orElse("");
        log.append("# " + word + ": [" + id + "]" + subject + "\ngit bisect " + word + " " + id + "\n");
    }

    private static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
