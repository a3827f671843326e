package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules.Method;
import dev.ttfleet.coordinator.bisect.pins.BuildStep;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Leg;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for people: the answer, each stage's evidence, and where the time went. */
final class BisectMarkdown {
    private static final int MOST_CANDIDATES = 200;

    private final BisectSummary summary;
    private final List<Leg> legs;
    private final DescentSnapshot snapshot;
    private final JobStatus job;
    private final Markdown page;

    BisectMarkdown(BisectSummary summary, JobStatus job) {
        this.summary = summary;
        this.snapshot = summary.snapshot().main();
        this.legs = summary.legs();
        this.job = job;
        this.page = ReportHeader.markdown(
                "Bisect: " + job.name(),
                job,
                LevelSnapshot.simulation(legs.stream().map(Leg::findings).toList()),
                Nouns.count(summary.progress().done(), "probe"));
    }

    String text() {
        if (!summary.snapshot().ended()) {
            page.paragraph(summary.progress().stage());
        }
        summary.warnings().forEach(warning -> page.notice("Warning: " + warning));
        if (summary.tests().isPresent()) {
            // It is meant for a CI run's summary, which the probes of many tests would overflow.
            summary.tests().orElseThrow().write(page);
            Totals totals = summary.totals();
            page.paragraph("This took " + Nouns.count(totals.builds(), "build") + " and "
                    + Nouns.count(totals.probes(), "probe") + ". The HTML and JSON reports have each one.");
            return page.toString();
        }
        steps();
        chain();
        if (snapshot.end() == DescentSnapshot.End.OPEN) {
            candidates(snapshot.lastSearch().findings());
        }
        for (int stage = 0; stage < legs.size(); stage++) {
            stage(stage, legs.get(stage));
        }
        page.paragraph("Left is the number of commits still suspected. To read the log of a probe or a build:");
        page.code("sh", "ttfleet logs " + job.id() + " --attempt LOG");
        time();
        return page.toString();
    }

    private void steps() {
        List<BisectSnapshot.MetricStep> steps = summary.snapshot().steps();
        if (steps.size() > 1) {
            page.heading(2, "Steps, oldest first");
            page.table(
                    List.of("Change", "Repository", "Commit", "Author", "Subject"),
                    steps.stream()
                            .map(step -> {
                                DescentSnapshot.Link link =
                                        step.descent().culprit().orElseThrow();
                                return cells(
                                        BisectSummary.change(step).orElse(""),
                                        Pin.nameOf(link.repo()),
                                        link.commit().id(),
                                        link.commit().author(),
                                        link.commit().subject());
                            })
                            .toList());
        }
    }

    private void chain() {
        if (!snapshot.chain().isEmpty()) {
            page.heading(
                    2,
                    !snapshot.nesting().pins().isEmpty()
                            ? "Chain"
                            : summary.main().rules().findsFix() ? "Fix" : "Culprit");
            page.table(
                    List.of("Repository", "Commit", "Author", "Date", "Subject", "Pin"),
                    snapshot.chain().stream()
                            .map(link -> cells(
                                    Pin.nameOf(link.repo()),
                                    link.commit().id(),
                                    link.commit().author(),
                                    stamp(link.commit().date()),
                                    link.commit().subject(),
                                    Optional.ofNullable(link.uplift())
                                            .map(Uplift::notes)
                                            .orElse("")))
                            .toList());
        }
    }

    private void candidates(LevelSnapshot findings) {
        if (findings.candidates().isEmpty()) {
            return;
        }
        page.heading(2, "Candidates");
        page.table(
                List.of("Commit", "Author", "Date", "Subject"),
                findings.candidates().stream()
                        .limit(MOST_CANDIDATES)
                        .map(id -> findings.history().commit(id).orElseThrow())
                        .map(commit -> cells(commit.id(), commit.author(), stamp(commit.date()), commit.subject()))
                        .toList());
        int more = findings.candidates().size() - MOST_CANDIDATES;
        if (more > 0) {
            page.paragraph("The JSON report has the other " + more + ".");
        }
    }

    private static String title(int stage, Leg leg) {
        return (stage + 1) + ": " + leg.name() + ", " + DescentSummary.title(leg.purpose());
    }

    private void stage(int stage, Leg leg) {
        LevelSnapshot findings = leg.findings();
        page.heading(2, "Stage " + title(stage, leg));
        var facts = new ArrayList<>(Setting.describe(findings.history().range(), findings.rules()));
        Optional.ofNullable(leg.outer()).ifPresent(outer -> facts.add("Held fixed: " + outer.describe()));
        Answer answer = findings.answer();
        if (answer != null && legs.size() > 1) {
            facts.add(
                    leg.purpose() == DescentSnapshot.Purpose.SEARCH
                            ? Explanation.of(findings, answer)
                            : findings.culprit().isPresent()
                                    ? "The two differ"
                                    : leg.alike()
                                            ? "The newer one is no "
                                                    + (findings.rules().findsFix() ? "better" : "worse")
                                            : "The two could not be compared");
        }
        page.bullets(facts);
        if (leg.purpose() == DescentSnapshot.Purpose.SEARCH) {
            commits(findings);
        }
        page.heading(3, "Probes");
        page.table(
                joined(
                        cells(
                                "Started",
                                "Commit",
                                "Board",
                                "Verdict",
                                "Values",
                                "Checkout",
                                "Build",
                                "Test",
                                "Left",
                                "Log",
                                "Note"),
                        unlessPlain(List.of("Rung", "Built with"))),
                findings.probes().stream()
                        .map(probe -> joined(
                                row(probe, findings),
                                unlessPlain(built(leg.steps().get(probe.key())))))
                        .toList());
        List<List<String>> failed = leg.failures().stream()
                .filter(failure -> !failure.attempt().isEmpty())
                .map(failure -> joined(
                        joined(List.of(CommitGraph.shorten(failure.commit())), built(failure.step())),
                        cells(
                                failure.signature(),
                                failure.attempt().replaceFirst(".*\\.", ""),
                                String.valueOf(failure.result().reason()))))
                .toList();
        if (!failed.isEmpty()) {
            page.heading(3, "Failed builds and fixer calls");
            page.table(List.of("Commit", "Rung", "Built with", "Signature", "Log", "Note"), failed);
        }
    }

    private void commits(LevelSnapshot findings) {
        CommitGraph history = findings.history();
        boolean measured = findings.rules().method() == Method.CALIBRATED;
        var rows = new ArrayList<List<String>>();
        findings.probes().stream()
                .map(Probe::reading)
                .collect(Collectors.groupingBy(Reading::node, TreeMap::new, Collectors.toList()))
                .forEach((node, readings) -> rows.add(cells(
                        history.shortId(node),
                        findings.verdict(node),
                        readings.stream().mapToInt(Reading::runs).sum(),
                        measured
                                ? findings.mean(node).map(Formats::rounded).orElse("")
                                : readings.stream().mapToInt(Reading::failures).sum(),
                        history.commit(history.id(node)).map(Commit::subject).orElse(""))));
        page.heading(3, "Commits tested, oldest first");
        page.table(List.of("Commit", "Verdict", "Runs", measured ? "Mean" : "Failed", "Subject"), rows);
    }

    private static List<String> row(Probe probe, LevelSnapshot findings) {
        Reading reading = probe.reading();
        Board board = reading.board();
        Timings timings = probe.timings();
        return cells(
                probe.reachedHost() ? stamp(timings.started()) : "",
                CommitGraph.shorten(probe.commit()),
                board == null ? "" : board.id() + " on " + board.host(),
                verdict(reading, findings.rules().method()),
                reading.values().stream().map(Formats::number).collect(Collectors.joining(", ")),
                probe.built() ? Formats.time(timings.checkout()) : "",
                probe.built() ? Formats.time(timings.build()) : "",
                probe.runs() > 0 ? Formats.time(timings.test()) : "",
                probe.left(),
                probe.attemptNumber(),
                Objects.requireNonNullElse(probe.reason(), ""));
    }

    /** One run of a flaky test does not make a commit good or bad. */
    private static String verdict(Reading reading, Method method) {
        if (method != Method.FLAKY || reading.mark() == Mark.UNTESTABLE) {
            return Json.word(reading.mark());
        }
        if (reading.failures() == 0) {
            return "passed";
        }
        return reading.runs() == 1 ? "failed" : "failed " + reading.failures() + " of " + reading.runs();
    }

    private static List<String> built(@Nullable BuildStep step) {
        return step == null
                ? List.of("", "")
                : List.of(
                        Json.word(step.rung()),
                        Stream.concat(
                                        Stream.ofNullable(step.recipe()).map(Recipe::describe),
                                        step.reverted() ? Stream.of("the revert") : Stream.empty())
                                .collect(Collectors.joining(", and ")));
    }

    private void time() {
        page.heading(2, "Where the time went");
        var rows = new ArrayList<List<String>>();
        for (Leg leg : legs) {
            Totals totals = Totals.of(leg.findings().probes());
            rows.add(joined(
                    cells(
                            title(rows.size(), leg),
                            totals.probes(),
                            totals.runs(),
                            totals.commits(),
                            totals.builds(),
                            Formats.time(totals.checkout()),
                            Formats.time(totals.build()),
                            Formats.time(totals.test())),
                    unlessPlain(cells(
                            Formats.time(DescentSummary.buildTime(leg.failures().stream())),
                            Formats.time(DescentSummary.fixerTime(leg.failures().stream()))))));
        }
        page.table(
                joined(
                        cells("Stage", "Probes", "Runs", "Commits", "Builds", "Checkout", "Build", "Test"),
                        unlessPlain(List.of("Failed rungs", "Fixer"))),
                rows);
        var facts = new ArrayList<>(Setting.describe(snapshot.nesting()));
        facts.addAll(unlessPlain(List.of("Fixer calls: " + summary.fixerCalls() + " made, " + summary.fixerCallsSaved()
                + " saved by patches that were at hand")));
        facts.add("Times are summed over hosts and boards, without work that was cancelled");
        Instant ended = job.ended();
        facts.add("Job " + job.id() + ", submitted " + stamp(job.submitted())
                + (ended == null ? "" : ", took " + Formats.time(Duration.between(job.submitted(), ended))));
        page.bullets(facts);
    }

    private List<String> unlessPlain(List<String> texts) {
        return snapshot.nesting().plain() ? List.of() : texts;
    }

    private static List<String> joined(List<String> left, List<String> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    private static List<String> cells(Object... values) {
        return Arrays.stream(values).map(Object::toString).toList();
    }

    private static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
