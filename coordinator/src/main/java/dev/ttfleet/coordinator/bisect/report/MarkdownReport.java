package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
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
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The report for people: the answer, then the evidence. */
final class MarkdownReport {
    static final String SIMULATED = "These results come from simulated boards, not from silicon.";

    private final Findings findings;
    private final History history;
    private final JobStatus job;
    private final StringBuilder out = new StringBuilder();

    MarkdownReport(Findings findings, JobStatus job) {
        this.findings = findings;
        this.history = findings.history();
        this.job = job;
    }

    String text() {
        out.append("# Bisect: ").append(Markdown.escape(job.name())).append("\n\n");
        if (findings.simulated()) {
            out.append("> **").append(SIMULATED).append("**\n\n");
        }
        answer();
        Warnings.of(findings).forEach(warning -> paragraph("Warning", warning));
        candidates();
        out.append("## Search\n\n");
        out.append("- Job: ")
                .append(Markdown.escape(job.id() + ", submitted " + stamp(job.submitted())))
                .append('\n');
        Setting.describe(history.range(), findings.rules())
                .forEach(line -> out.append("- ").append(Markdown.escape(line)).append('\n'));
        out.append('\n');
        commits();
        probes();
        time();
        return out.toString();
    }

    private void answer() {
        Answer answer = findings.answer();
        if (answer == null) {
            paragraph(
                    "No answer; the job is " + Json.word(job.state()),
                    Narrowing.stage(findings) + ". " + job.message());
        } else {
            paragraph("Outcome: " + answer.reason().outcome(), Explanation.of(findings, answer));
        }
    }

    private void candidates() {
        if (findings.answer() == null || findings.candidates().isEmpty()) {
            return;
        }
        table(findings.culprit().isPresent() ? "Culprit" : "Candidates", "Commit", "Author", "Date", "Subject");
        for (String id : findings.candidates()) {
            Commit commit = history.commit(id).orElseThrow();
            row(id, commit.author(), stamp(commit.date()), commit.subject());
        }
        out.append('\n');
    }

    private void commits() {
        table("Commits", "Commit", "Verdict", "Runs", "Failed", "Subject");
        var byNode = new TreeMap<Integer, List<Reading>>();
        findings.probes().stream()
                .map(Probe::reading)
                .forEach(reading -> byNode.computeIfAbsent(reading.node(), unused -> new ArrayList<>())
                        .add(reading));
        byNode.forEach((node, readings) -> row(
                history.shortId(node),
                verdict(node),
                readings.stream().mapToInt(Reading::runs).sum(),
                findings.rules().method() == Method.CALIBRATED
                        ? ""
                        : readings.stream().mapToInt(Reading::failures).sum(),
                history.commit(history.id(node)).map(Commit::subject).orElse("")));
        out.append('\n');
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
        table(
                "Probes",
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
                "Note");
        for (Probe probe : findings.probes()) {
            Reading reading = probe.reading();
            Board board = reading.board();
            Timings timings = probe.timings();
            row(
                    stamp(timings.started()),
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
        out.append("\nLeft is the number of commits still suspected. `ttfleet logs " + job.id()
                + " --attempt LOG` prints a probe's log.\n\n");
    }

    /** One run of a flaky test does not make a commit good or bad. */
    private String verdict(Reading reading) {
        if (findings.rules().method() != Method.FLAKY || reading.mark() == Mark.UNTESTABLE) {
            return Json.word(reading.mark());
        }
        return reading.failures() == 0
                ? "passed"
                : reading.runs() == 1 ? "failed" : "failed " + reading.failures() + " of " + reading.runs();
    }

    private void time() {
        Totals totals = Totals.of(findings);
        Instant ended = job.ended();
        table("Totals", "Probes", "Runs", "Commits", "Builds", "Checkout", "Build", "Test", "Wall clock");
        row(
                totals.probes(),
                totals.runs(),
                totals.commits(),
                totals.builds(),
                Figures.time(totals.checkout()),
                Figures.time(totals.build()),
                Figures.time(totals.test()),
                ended == null ? "" : Figures.time(Duration.between(job.submitted(), ended)));
        out.append("\nTimes are summed over hosts and boards, without work that was cancelled.\n");
    }

    private void paragraph(String lead, String text) {
        out.append("**")
                .append(lead)
                .append(".** ")
                .append(Markdown.escape(text))
                .append("\n\n");
    }

    private void table(String title, String... columns) {
        out.append("## ").append(title).append("\n\n");
        row((Object[]) columns);
        out.append("|---".repeat(columns.length)).append("|\n");
    }

    private void row(Object... cells) {
        for (Object cell : cells) {
            out.append("| ").append(Markdown.escape(cell.toString())).append(' ');
        }
        out.append("|\n");
    }

    private static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
