package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.History;
import dev.ttfleet.coordinator.bisect.pins.Pin;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Step;
import dev.ttfleet.coordinator.bisect.pins.Trail;
import dev.ttfleet.coordinator.bisect.pins.Trail.Leg;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Conclusion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A descent's report for people: the answer and the chain, where the time went, and then each stage's evidence. */
final class TrailPage {
    private final TrailSummary summary;
    private final Trail trail;
    private final JobStatus job;
    private final Markdown page = new Markdown();

    TrailPage(TrailSummary summary, JobStatus job) {
        this.summary = summary;
        this.trail = summary.trail();
        this.job = job;
    }

    String text() {
        page.heading(1, "Bisect: " + job.name());
        Findings.simulation(trail.legs().stream().map(leg -> leg.findings()).toList())
                .notice()
                .ifPresent(page::notice);
        Optional<Conclusion> conclusion = summary.conclusion();
        page.strong(conclusion
                .map(it -> "Outcome: " + it.outcome())
                .orElse("No answer: the job is " + Json.word(job.state())));
        page.paragraph(conclusion
                .map(Conclusion::message)
                .orElseGet(() -> summary.progress().stage()));
        summary.warnings().forEach(warning -> page.notice("Warning: " + warning));
        chain();
        if (trail.end() == Trail.End.OPEN) {
            new MarkdownReport(trail.lastSearch().findings(), job, page).candidates();
        }
        time();
        for (int stage = 0; stage < trail.legs().size(); stage++) {
            leg(stage, trail.legs().get(stage));
        }
        page.paragraph("To read the log of a probe, a build or a fixer:");
        page.code("sh", "ttfleet logs " + job.id() + " --attempt LOG");
        return page.toString();
    }

    private void chain() {
        if (!trail.chain().isEmpty()) {
            page.heading(2, "Chain");
            page.table(
                    List.of("Repository", "Commit", "Author", "Subject", "Pin"),
                    trail.chain().stream()
                            .map(link -> List.of(
                                    Pin.nameOf(link.repo()),
                                    link.commit().id(),
                                    link.commit().author(),
                                    link.commit().subject(),
                                    Optional.ofNullable(link.uplift())
                                            .map(Uplift::note)
                                            .orElse("")))
                            .toList());
        }
    }

    private void time() {
        page.heading(2, "Where the time went");
        var rows = new ArrayList<List<String>>();
        for (Leg leg : trail.legs()) {
            Totals totals = Totals.of(leg.findings());
            rows.add(List.of(
                    title(rows.size(), leg),
                    Integer.toString(totals.probes()),
                    Figures.time(totals.checkout()),
                    Figures.time(totals.build()),
                    Figures.time(TrailSummary.buildTime(leg.failures().stream())),
                    Figures.time(TrailSummary.fixerTime(leg.failures().stream())),
                    Figures.time(totals.test())));
        }
        page.table(List.of("Stage", "Probes", "Checkout", "Build", "Failed rungs", "Fixer", "Test"), rows);
        Instant ended = job.ended();
        var facts = new ArrayList<>(Setting.describe(trail.nesting()));
        facts.add("Fixer calls: " + summary.fixerCalls() + " made, " + summary.fixerCallsSaved()
                + " saved by patches that were at hand");
        facts.add("Times are summed over hosts and boards, without work that was cancelled");
        facts.add("Job " + job.id()
                + (ended == null
                        ? ""
                        : ", " + Figures.time(Duration.between(job.submitted(), ended)) + " by the wall clock"));
        page.bullets(facts);
    }

    private static String title(int stage, Leg leg) {
        return (stage + 1) + ": " + Pin.nameOf(leg.repo()) + ", " + TrailSummary.title(leg.purpose());
    }

    private void leg(int stage, Leg leg) {
        page.heading(2, "Stage " + title(stage, leg));
        Findings findings = leg.findings();
        var facts = new ArrayList<>(Setting.describe(findings.history().range(), findings.rules()));
        Recipe outer = leg.outer();
        if (outer != null) {
            facts.add("Held fixed: " + outer.describe());
        }
        Answer answer = findings.answer();
        if (answer != null) {
            facts.add(
                    leg.purpose() == Trail.Purpose.SEARCH
                            ? Explanation.of(findings, answer)
                            : findings.culprit().isPresent()
                                    ? "The two differ"
                                    : leg.alike() ? "The newer one is no worse" : "The two could not be compared");
        }
        page.bullets(facts);
        var rows = new MarkdownReport(findings, job, page);
        page.table(
                joined(MarkdownReport.PROBE_COLUMNS, List.of("Rung", "Built with")),
                findings.probes().stream()
                        .map(probe -> joined(rows.row(probe), built(leg.steps().get(probe.key()))))
                        .toList());
        List<List<String>> failed = leg.failures().stream()
                .filter(failure -> !failure.attempt().isEmpty())
                .map(failure -> joined(
                        joined(List.of(History.shorten(failure.commit())), built(failure.step())),
                        List.of(
                                failure.signature(),
                                failure.attempt().replaceFirst(".*\\.", ""),
                                String.valueOf(failure.result().reason()))))
                .toList();
        if (!failed.isEmpty()) {
            page.heading(3, "Failed builds and fixer calls");
            page.table(List.of("Commit", "Rung", "Built with", "Signature", "Log", "Note"), failed);
        }
    }

    private static List<String> built(@Nullable Step step) {
        if (step == null) {
            return List.of("", "");
        }
        return List.of(
                Json.word(step.rung()),
                Stream.concat(
                                Stream.ofNullable(step.recipe()).map(Recipe::describe),
                                step.reverted() ? Stream.of("the revert") : Stream.empty())
                        .collect(Collectors.joining(", and ")));
    }

    private static List<String> joined(List<String> left, List<String> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
