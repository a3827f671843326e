package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.sweep.model.ControlResult;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Notes;
import dev.ttfleet.coordinator.sweep.model.PointTotals;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The report for people: the answer first, then the evidence, then how it was got. */
final class SweepMarkdown {
    private final SweepSnapshot sweep;
    private final JobStatus job;
    private final PointTotals totals;
    private final Notes notes;
    private final Markdown page;

    SweepMarkdown(SweepSnapshot sweep, JobStatus job) {
        this.sweep = sweep;
        this.job = job;
        this.totals = sweep.totals();
        this.notes = new Notes(sweep, totals);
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
        page.paragraph(Nouns.count(totals.all(), "point") + ": " + totals.text() + ". Actors: "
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
                        + "; the delay is verified at " + totals.verified()
                        + " of " + Nouns.count(totals.done(), "point")));
        long live = PointTotals.ofLanes(
                        sweep.lanes().stream().filter(it -> it.series().live()).toList())
                .done();
        rows.add(List.of(
                "Delays",
                Json.word(plan.delays()) + "; " + Nouns.count(live, "point") + " ran live, and "
                        + (totals.done() - live) + " compiled"));
        rows.add(List.of("Escalations", words(sweep.escalations(), ", ")));
        page.heading(2, "Set-up");
        page.table(List.of("Setting", "Value"), rows);
    }

    private void boards() {
        if (sweep.boards().isEmpty()) {
            return;
        }
        Map<String, List<ControlResult>> controls = sweep.controls().stream()
                .filter(it -> it.kind() != ControlResult.Kind.GUARD)
                .collect(Collectors.groupingBy(ControlResult::board));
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
                                        .map(SweepMarkdown::control)
                                        .collect(Collectors.joining("; "))))
                        .toList());
    }

    private static String control(ControlResult control) {
        Tally tally = control.tally();
        return (control.id().equals("baseline") ? "" : control.id() + " ")
                + (tally.runs() == 0 ? "invalid" : new Rate(tally.failures(), tally.runs()).fraction())
                + (control.sick() ? ", sick" : "");
    }
}
