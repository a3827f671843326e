package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.sweep.odds.Rate;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.plan.Counts;
import dev.ttfleet.coordinator.sweep.plan.Escalation;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The report for people: the answer first, then the evidence, then how it was got. */
final class MarkdownReport {
    private final SweepView sweep;
    private final JobStatus job;
    private final Census census;
    private final Notes notes;
    private final Markdown page;

    MarkdownReport(SweepView sweep, JobStatus job) {
        this.sweep = sweep;
        this.job = job;
        this.census = sweep.census();
        this.notes = new Notes(sweep, census);
        int findings = sweep.findings().size();
        this.page = ReportHeader.markdown(
                "Perturb sweep: " + job.name(),
                job,
                sweep.simulation(),
                findings == 0 ? "no findings" : Nouns.count(findings, "finding"));
    }

    String text() {
        answer();
        new FindingsSection(sweep, job.id(), page).write();
        List<String> all = notes.all();
        if (!all.isEmpty()) {
            page.heading(2, "Notes");
            page.bullets(all);
        }
        new ActorsSection(sweep, page).write();
        setUp();
        boards();
        return page.toString();
    }

    private void answer() {
        page.paragraph(Nouns.count(census.all(), "point") + ": " + census.text() + ". Actors: "
                + sweep.actors().stream()
                        .map(it -> it.name() + " " + sweep.statusOf(it))
                        .collect(Collectors.joining(", "))
                + ".");
        if ("nothing-reproduced".equals(job.outcome())) {
            page.paragraph(notes.ruledOut());
            List<Escalation> left = sweep.escalationsLeft();
            page.paragraph("Escalations tried: " + words(sweep.escalations(), ", ") + ". Not tried: "
                    + words(left, ", ") + ".");
            List<Escalation> possible =
                    left.stream().filter(sweep.plan()::allows).toList();
            if (!possible.isEmpty()) {
                page.code("sh", "ttfleet escalate " + job.id() + " " + words(possible, " "));
            }
        }
    }

    private static String words(List<Escalation> steps, String between) {
        return steps.isEmpty() ? "none" : steps.stream().map(Json::word).collect(Collectors.joining(between));
    }

    private void setUp() {
        SweepPlan plan = sweep.plan();
        var rows = new ArrayList<List<String>>();
        rows.add(List.of(
                "Job",
                job.id() + ", submitted by " + job.user() + " at "
                        + job.submitted().truncatedTo(ChronoUnit.SECONDS)));
        plan.versions()
                .forEach(it -> rows.add(List.of(it.ref() == null ? "Source" : "Source " + it.ref(), it.origin())));
        rows.add(List.of("Test", plan.trial().command()));
        rows.add(List.of("Dispatch", Json.word(plan.trial().dispatch())));
        rows.add(List.of(
                "Counts",
                Counts.write(plan.counts()) + ", with "
                        + Nouns.count(plan.trial().runs(), "run") + " each"));
        rows.add(List.of(
                "Hooks",
                plan.versions().get(0).hooks().kind()
                        + "; the delay is verified in the binary at " + census.verified()
                        + " of " + Nouns.count(census.done(), "point")));
        rows.add(List.of("Escalations", words(sweep.escalations(), ", ")));
        page.heading(2, "Set-up");
        page.table(List.of("Setting", "Value"), rows);
    }

    private void boards() {
        if (sweep.boards().isEmpty()) {
            return;
        }
        Map<String, List<ControlView>> controls = sweep.controls().stream()
                .filter(it -> it.kind() != ControlView.Kind.GUARD)
                .collect(Collectors.groupingBy(ControlView::board));
        page.heading(2, "Boards");
        page.table(
                List.of("Board", "Host", "Type", "Architecture", "Firmware", "Failures with no delay"),
                sweep.boards().stream()
                        .map(board -> List.of(
                                board.id(),
                                board.host(),
                                board.type(),
                                board.arch(),
                                Objects.requireNonNullElse(board.firmware(), "unknown"),
                                controls.getOrDefault(board.id(), List.of()).stream()
                                        .map(MarkdownReport::control)
                                        .collect(Collectors.joining("; "))))
                        .toList());
    }

    private static String control(ControlView control) {
        Tally tally = control.tally();
        return (control.id().equals("baseline") ? "" : control.id() + " ")
                + (tally.runs() == 0 ? "invalid" : new Rate(tally.failures(), tally.runs()).fraction())
                + (control.sick() ? ", sick" : "");
    }
}
