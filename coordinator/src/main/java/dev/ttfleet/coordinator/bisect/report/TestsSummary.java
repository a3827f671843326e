package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot.Status;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot.TestAnswer;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Link;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.job.Conclusion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what became of the tests of a bisect that gives each its own answer. */
record TestsSummary(BisectSnapshot.Tests tests) {
    private static final int MOST_CULPRITS_NAMED = 5;
    private static final int MOST_TESTS_LISTED = 100;

    /** The answers that have a culprit, by that commit; the one with the most tests first. */
    List<List<TestAnswer>> byCulprit() {
        return with(Status.FOUND)
                .collect(Collectors.groupingBy(
                        answer -> culprit(answer).commit().id(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(answers -> -count(answers.stream())))
                .toList();
    }

    private static Link culprit(TestAnswer answer) {
        return Objects.requireNonNull(answer.descent()).culprit().orElseThrow();
    }

    private Stream<TestAnswer> with(Status status) {
        return tests.answers().stream().filter(answer -> answer.status() == status);
    }

    private static int count(Stream<TestAnswer> answers) {
        return answers.mapToInt(answer -> answer.ids().size()).sum();
    }

    Stream<DescentSnapshot> searching() {
        return with(Status.SEARCHING).map(answer -> Objects.requireNonNull(answer.descent()));
    }

    String stage() {
        return tests.answers().isEmpty() && tests.passing() == 0
                ? "listing the tests"
                : Nouns.count(byCulprit().size(), "culprit") + " found; "
                        + Nouns.count(count(with(Status.SEARCHING)), "test") + " left";
    }

    Conclusion conclusion() {
        if (tests.unlisted() != null) {
            return new Conclusion(
                    "inconclusive",
                    Conclusion.Standing.FINDING,
                    "The tests could not be listed at the bad end (" + tests.unlisted()
                            + "). An answer for each test needs a pytest command that starts there; to find what keeps it from starting, bisect it as a whole.");
        }
        List<List<TestAnswer>> culprits = byCulprit();
        var sentences = new ArrayList<String>();
        sentences.add(
                culprits.isEmpty()
                        ? "No test has a culprit."
                        : Nouns.count(culprits.size(), "commit") + " broke "
                                + Nouns.count(count(with(Status.FOUND)), "test") + ": "
                                + culprits.stream()
                                        .limit(MOST_CULPRITS_NAMED)
                                        .map(answers -> BisectSummary.named(culprit(answers.get(0))) + " ("
                                                + count(answers.stream()) + ")")
                                        .collect(Collectors.joining("; "))
                                + (culprits.size() > MOST_CULPRITS_NAMED
                                        ? culprits.stream()
                                                .skip(MOST_CULPRITS_NAMED)
                                                .map(answers -> CommitGraph.shorten(culprit(answers.get(0))
                                                        .commit()
                                                        .id()))
                                                .collect(Collectors.joining(", ", "; and ", "."))
                                        : "."));
        apart().forEach(status -> sentences.add(title(status) + ": " + count(with(status)) + "."));
        if (tests.passing() > 0) {
            sentences.add("Passing at the bad end: " + tests.passing() + ".");
        }
        boolean undecided = Stream.of(Status.AMBIGUOUS, Status.INCONCLUSIVE).anyMatch(status -> count(with(status)) > 0)
                || (tests.passing() == 0
                        && !tests.answers().isEmpty()
                        && tests.answers().stream().allMatch(it -> it.status() == Status.NOT_SELECTED));
        String outcome = undecided ? "inconclusive" : culprits.isEmpty() ? "no-culprit" : "found";
        return new Conclusion(
                outcome,
                outcome.equals("found") ? Conclusion.Standing.CLEAN : Conclusion.Standing.FINDING,
                String.join(" ", sentences));
    }

    private Stream<Status> apart() {
        return Stream.of(Status.values()).filter(status -> status != Status.FOUND && count(with(status)) > 0);
    }

    private static String title(Status status) {
        return switch (status) {
            case SEARCHING -> "Still being searched";
            case FOUND -> "With a culprit";
            case AMBIGUOUS -> "Hidden by untestable commits";
            case INCONCLUSIVE -> "Without an answer";
            case ALREADY_BROKEN -> "Already broken at the good end";
            case NEW -> "New since the good end";
            case FLAKY -> "Flaky, with no culprit";
            case UNTESTABLE -> "Untestable at an end";
            case NOT_SELECTED -> "Not selected by the command";
        };
    }

    /** Why some tests have their status. */
    static String explain(TestAnswer answer) {
        DescentSnapshot descent = answer.descent();
        if (descent == null) {
            return "The command does not select them at the bad end. It must have the same pytest root folder as the run that failed.";
        }
        LevelSnapshot search = descent.legs().get(0).findings();
        List<Integer> lost = Stream.of(Graph.GOOD_END, search.history().graph().badEnd())
                .filter(search.belief().untestable()::contains)
                .toList();
        return switch (answer.status()) {
            case SEARCHING -> new DescentSummary(descent).progress().stage();
            case NEW ->
                "The good end has no such test. To find out whether it would have passed there, add its file to with (--with).";
            default ->
                new DescentSummary(descent)
                        .conclusion()
                        .map(Conclusion::message)
                        .orElseGet(() -> lost.isEmpty()
                                ? "It has not failed again in " + Nouns.count(search.runs(), "run") + "."
                                : Explanation.of(search, new Answer(Answer.Reason.END_UNTESTABLE, lost, null)));
        };
    }

    void write(Markdown page) {
        for (List<TestAnswer> answers : byCulprit()) {
            page.heading(2, BisectSummary.named(culprit(answers.get(0))));
            answers.forEach(answer -> write(page, answer));
        }
        apart().forEach(status -> {
            page.heading(2, title(status));
            with(status).forEach(answer -> write(page, answer));
        });
    }

    private static void write(Markdown page, TestAnswer answer) {
        page.paragraph(explain(answer));
        int more = answer.ids().size() - MOST_TESTS_LISTED;
        page.bullets(Stream.concat(
                        answer.ids().stream().limit(MOST_TESTS_LISTED),
                        more > 0 ? Stream.of("The JSON report has the other " + more) : Stream.empty())
                .toList());
    }
}
