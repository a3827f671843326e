package dev.ttfleet.coordinator.sweep.report;

import com.google.common.base.Ascii;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A suite's report for people. It stays short enough for a CI job's summary page, or for an issue. */
final class SuiteMarkdown {
    private static final int MOST_FINDINGS = 10;
    private static final int MOST_NOTES = 10;

    /** The characters of the table of tests. GitHub takes 65,536 in an issue. */
    private static final int ROOM_FOR_TESTS = 20_000;

    private final SuiteSnapshot suite;
    private final JobStatus job;
    private final Markdown page;

    SuiteMarkdown(SuiteSnapshot suite, JobStatus job) {
        this.suite = suite;
        this.job = job;
        page = ReportHeader.markdown(
                "Suite sweep: " + job.name(),
                job,
                Simulation.of(suite.boards()),
                suite.races().isEmpty()
                        ? "no findings"
                        : Nouns.count(suite.races().size(), "finding"));
    }

    String text() {
        Suite.Changes changes = Objects.requireNonNull(suite.plan().suite()).changes();
        page.paragraph("Job " + job.id() + " made " + Nouns.count(suite.runs(), "delayed run") + " on "
                + Nouns.count(suite.boards().size(), "board") + ", in "
                + suite.plan().versions().get(0).origin() + "."
                + (changes == null ? "" : " It kept to the changes since " + changes.since() + ".")
                + (suite.outOfBudget()
                        ? " Its budget ran out; the next sweep of these kernels goes on from here."
                        : ""));
        findings();
        tests();
        List<String> notes = suite.groups().stream()
                .flatMap(group -> group.gaps().stream().map(it -> group.test() + ": " + it))
                .toList();
        if (!notes.isEmpty()) {
            page.heading(2, "Notes");
            page.bullets(notes.stream()
                    .limit(MOST_NOTES)
                    .map(it -> Ascii.truncate(it, 500, "..."))
                    .toList());
            more(notes.size() - MOST_NOTES, "notes");
        }
        return page.toString();
    }

    private void findings() {
        if (suite.races().isEmpty()) {
            return;
        }
        page.heading(2, "Findings");
        suite.races().stream()
                .sorted(Comparator.comparing(SuiteSnapshot.Race::known))
                .limit(MOST_FINDINGS)
                .forEach(race -> {
                    page.heading(
                            3, (race.known() ? "Known: " : "") + race.finding().line(false));
                    var lines = new ArrayList<>(List.of("It shows in " + Nouns.some(race.tests())
                            + (race.tests().size() > 1 ? ", and was confirmed on the first." : ".")));
                    if (!race.alsoAt().isEmpty()) {
                        lines.add("The same second delay cures the failures at " + Nouns.some(race.alsoAt()) + ".");
                    }
                    new FindingsSection(race.sweep(), job.id(), page).detail(race.finding(), race.prefix(), lines);
                    if (!race.known()) {
                        page.paragraph(
                                "Until it is fixed, this line in the file of known findings keeps it from failing the job:");
                        page.code("text", race.id());
                    }
                });
        more(suite.races().size() - MOST_FINDINGS, "findings");
    }

    private void tests() {
        var rows = new ArrayList<List<String>>();
        int room = ROOM_FOR_TESTS;
        for (SuiteJson.TestRow row : SuiteJson.TestRow.all(suite).stream()
                .sorted(Comparator.comparing(it -> it.test().outcome()))
                .toList()) {
            SuiteSnapshot.Test test = row.test();
            String remark = Stream.of(test.reason() == null ? null : test.reason() + ".", row.covered())
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(" "));
            // Short cells are padded to the width of their column.
            room -= test.id().length() + remark.length() + 80;
            if (room < 0) {
                break;
            }
            rows.add(List.of(
                    test.id(),
                    test.arch(),
                    Json.word(test.outcome()).replace('-', ' '),
                    String.valueOf(test.runs()),
                    remark));
        }
        if (!rows.isEmpty()) {
            page.heading(2, "Tests");
            page.table(List.of("Test", "On", "Outcome", "Runs", "What it covered"), rows);
            more(suite.tests().size() - rows.size(), "tests");
        }
    }

    private void more(int left, String things) {
        if (left > 0) {
            page.paragraph("The JSON report has " + left + " more " + things + ".");
        }
    }
}
