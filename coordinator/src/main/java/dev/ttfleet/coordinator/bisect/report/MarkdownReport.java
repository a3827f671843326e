package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.History;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules.Method;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Outlook;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report for people: the answer, then the evidence. */
final class MarkdownReport {
    private static final int MOST_CANDIDATES = 200;

    static final List<String> PROBE_COLUMNS = List.of(
            "Started", "Commit", "Board", "Verdict", "Values", "Checkout", "Build", "Test", "Left", "Log", "Note");

    private final Findings findings;
    private final History history;
    private final JobStatus job;
    private final Markdown page;

    MarkdownReport(Findings findings, JobStatus job) {
        this(findings, job, new Markdown());
    }

    /** Writes into a page that has more to say. */
    MarkdownReport(Findings findings, JobStatus job, Markdown page) {
        this.page = page;
        this.findings = findings;
        this.history = findings.history();
        this.job = job;
    }

    String text() {
        page.heading(1, "Bisect: " + job.name());
        findings.simulation().notice().ifPresent(page::notice);
        answer();
        Warnings.of(findings).forEach(warning -> page.notice("Warning: " + warning));
        candidates();
        page.heading(2, "Search");
        var facts = new ArrayList<>(Setting.describe(history.range(), findings.rules()));
        facts.add("Job " + job.id() + ", submitted " + stamp(job.submitted()));
        page.bullets(facts);
        commits();
        probes();
        totals();
        return page.toString();
    }

    private void answer() {
        Answer answer = findings.answer();
        if (answer == null) {
            page.strong("No answer: the job is " + Json.word(job.state()));
            page.bullets(Stream.of(Narrowing.stage(findings), job.message())
                    .filter(line -> !line.isBlank())
                    .distinct()
                    .toList());
        } else {
            page.strong("Outcome: " + answer.reason().outcome());
            page.paragraph(Explanation.of(findings, answer));
        }
    }

    void candidates() {
        if (findings.answer() == null || findings.candidates().isEmpty()) {
            return;
        }
        page.heading(2, findings.culprit().isPresent() ? "Culprit" : "Candidates");
        page.table(
                List.of("Commit", "Author", "Date", "Subject"),
                findings.candidates().stream()
                        .limit(MOST_CANDIDATES)
                        .map(id -> history.commit(id).orElseThrow())
                        .map(commit -> cells(commit.id(), commit.author(), stamp(commit.date()), commit.subject()))
                        .toList());
        int more = findings.candidates().size() - MOST_CANDIDATES;
        if (more > 0) {
            page.paragraph("The JSON report has the other " + more + ".");
        }
    }

    private void commits() {
        Map<Integer, List<Reading>> byNode = findings.probes().stream()
                .map(Probe::reading)
                .collect(Collectors.groupingBy(Reading::node, TreeMap::new, Collectors.toList()));
        boolean measured = findings.rules().method() == Method.CALIBRATED;
        var rows = new ArrayList<List<String>>();
        byNode.forEach((node, readings) -> rows.add(cells(
                history.shortId(node),
                verdict(node),
                readings.stream().mapToInt(Reading::runs).sum(),
                measured
                        ? findings.mean(node).map(Figures::rounded).orElse("")
                        : readings.stream().mapToInt(Reading::failures).sum(),
                history.commit(history.id(node)).map(Commit::subject).orElse(""))));
        page.heading(2, "Commits tested, oldest first");
        page.table(List.of("Commit", "Verdict", "Runs", measured ? "Mean" : "Failed", "Subject"), rows);
    }

    private String verdict(int node) {
        Outlook outlook = findings.outlook();
        if (outlook.good().contains(node)) {
            return outlook.bad().contains(node) ? "good and bad" : "good";
        }
        if (outlook.bad().contains(node)) {
            return "bad";
        }
        return outlook.untestable().contains(node) ? "untestable" : "undecided";
    }

    private void probes() {
        page.heading(2, "Probes");
        page.table(PROBE_COLUMNS, findings.probes().stream().map(this::row).toList());
        page.paragraph("Left is the number of commits still suspected. To read a probe's log:");
        page.code("sh", "ttfleet logs " + job.id() + " --attempt LOG");
    }

    List<String> row(Probe probe) {
        Reading reading = probe.reading();
        Board board = reading.board();
        Timings timings = probe.timings();
        return cells(
                probe.reachedHost() ? stamp(timings.started()) : "",
                History.shorten(probe.commit()),
                board == null ? "" : board.id() + " on " + board.host(),
                verdict(reading),
                reading.values().stream().map(Figures::number).collect(Collectors.joining(", ")),
                probe.built() ? Figures.time(timings.checkout()) : "",
                probe.built() ? Figures.time(timings.build()) : "",
                probe.runs() > 0 ? Figures.time(timings.test()) : "",
                probe.left(),
                probe.attemptNumber(),
                Objects.requireNonNullElse(probe.reason(), ""));
    }

    /** One run of a flaky test does not make a commit good or bad. */
    private String verdict(Reading reading) {
        if (findings.rules().method() != Method.FLAKY || reading.mark() == Mark.UNTESTABLE) {
            return Json.word(reading.mark());
        }
        if (reading.failures() == 0) {
            return "passed";
        }
        return reading.runs() == 1 ? "failed" : "failed " + reading.failures() + " of " + reading.runs();
    }

    private void totals() {
        Totals totals = Totals.of(findings);
        Instant ended = job.ended();
        page.heading(2, "Totals");
        page.table(
                List.of("Probes", "Runs", "Commits", "Builds", "Checkout", "Build", "Test", "Wall clock"),
                List.of(cells(
                        totals.probes(),
                        totals.runs(),
                        totals.commits(),
                        totals.builds(),
                        Figures.time(totals.checkout()),
                        Figures.time(totals.build()),
                        Figures.time(totals.test()),
                        ended == null ? "" : Figures.time(Duration.between(job.submitted(), ended)))));
        page.paragraph("Times are summed over hosts and boards, without work that was cancelled.");
    }

    private static List<String> cells(Object... values) {
        return Arrays.stream(values).map(Object::toString).toList();
    }

    private static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
