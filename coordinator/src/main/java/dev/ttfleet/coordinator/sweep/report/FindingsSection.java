package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The top of the Markdown report: what was found, how sure it is, and what to do next. */
final class FindingsSection {
    private static final int MOST_LISTED = 200;
    private static final int MOST_DETAILED = 20;

    private final SweepSnapshot sweep;
    private final String job;
    private final Markdown page;

    FindingsSection(SweepSnapshot sweep, String job, Markdown page) {
        this.sweep = sweep;
        this.job = job;
        this.page = page;
    }

    void write() {
        List<Finding> findings = sweep.findings();
        if (findings.isEmpty()) {
            return;
        }
        page.heading(2, "Findings");
        page.table(
                List.of("Actor", "Position", "Kind", "Counts", "Rate at best (95% interval)", "Baseline", "Boards"),
                findings.stream().limit(MOST_LISTED).map(this::row).toList());
        if (findings.size() > MOST_LISTED) {
            page.paragraph("The JSON report has " + (findings.size() - MOST_LISTED) + " more findings.");
        }
        page.paragraph(
                "The ends and the middle of each window are confirmed on fresh runs, against the baseline of the same board.");
        findings.stream().limit(MOST_DETAILED).forEach(this::detail);
    }

    private List<String> row(Finding finding) {
        CheckResult best = finding.best();
        String boards = !finding.cleanOn().isEmpty()
                ? "only " + String.join(", ", finding.shownOn())
                : "shown on " + finding.shownOn().size();
        return List.of(
                finding.series().delay().actor(),
                finding.series().place() + (sweep.severalArchs() ? " on " + finding.arch() : ""),
                Json.word(finding.kind()),
                Counts.abridge(finding.counts()),
                finding.kind().rate(best.runs()).withInterval() + " at " + best.count(),
                finding.kind().rate(best.baseline()).fraction(),
                boards);
    }

    private void detail(Finding finding) {
        page.heading(
                3,
                finding.series().title() + (sweep.severalArchs() ? " on " + finding.arch() : "") + ": "
                        + Json.word(finding.kind()));
        detail(finding, "", List.of());
    }

    /** {@code prefix} goes before its point's id, and the lines in {@code first} before its own. */
    void detail(Finding finding, String prefix, List<String> first) {
        CheckResult best = finding.best();
        var lines = new ArrayList<>(first);
        where(finding.series()).ifPresent(lines::add);
        lines.add("At count " + best.count() + " on board " + best.board() + ": "
                + finding.kind().rate(best.runs()).withInterval() + ". With no delay: "
                + finding.kind().rate(best.baseline()).withInterval() + ".");
        lines.addAll(FindingText.explanation(finding, sweep));
        lines.add(boards(finding));
        for (String edge : finding.edges()) {
            lines.add("The window touches the " + edge
                    + " edge of the counts that were swept, so it may go on beyond it.");
        }
        if (finding.kind() == Symptom.MASKING) {
            lines.add(
                    "This delay cures the failure. A few NOPs also pad a result that is used too early, so suspect a latency hazard within this thread before a race between actors.");
        } else if (finding.kind() == Symptom.DRIFT) {
            lines.add("The test passes, but its output's bits differ from an undelayed run's.");
        } else if (best.evidence() != null) {
            lines.add("The test said: " + best.evidence());
        }
        page.bullets(lines);
        String point = job + " " + prefix + sweep.id(finding.series(), best.count(), finding.arch());
        page.code(
                "sh",
                "ttfleet replay " + point + "\nttfleet replay " + point + " --export reproducer"
                        + (finding.kind() == Symptom.MASKING ? "" : "\nttfleet minimize " + point));
    }

    private Optional<String> where(Series series) {
        return sweep.plan()
                .versionOf(series)
                .hooks()
                .siteOf(series.delay())
                .map(site -> "The hook is at " + site.file() + ":" + site.line() + ".");
    }

    private static String boards(Finding finding) {
        String shown = String.join(", ", finding.shownOn());
        if (!finding.cleanOn().isEmpty()) {
            return "It shows only on " + shown + "; " + String.join(", ", finding.cleanOn())
                    + " stayed clean. The delay matters there, so this is a race whose window that board opens.";
        }
        return finding.shownOn().size() > 1
                ? "It shows on " + shown + "."
                : "No other board has given a verdict on it.";
    }
}
