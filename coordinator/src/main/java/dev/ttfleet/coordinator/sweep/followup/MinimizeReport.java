package dev.ttfleet.coordinator.sweep.followup;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A minimization at one moment. */
record MinimizeReport(Focus focus, SourceVersion version, Trial trial, List<Board> boards, Standing standing)
        implements Report {
    private static final double STILL_FAILS_BELOW = 0.05;

    /**
     * The smallest case so far, and how it was reached.
     *
     * @param original the rate before anything shrank
     * @param trouble why the original could not be run
     * @param reproduces whether the original fails more often than it does with no delay
     * @param undelayed the smallest case's rate with no delay
     */
    record Standing(
            Symptom symptom,
            Rate original,
            @Nullable String trouble,
            boolean reproduces,
            int count,
            Map<String, String> parameters,
            List<String> patches,
            Rate rate,
            Rate undelayed,
            List<Shrinking.Tried> steps) {
        List<Shrinking.Tried> kept() {
            return steps.stream().filter(it -> it.fate() == Shrinking.Fate.KEPT).toList();
        }
    }

    private record Smallest(
            int count,
            Map<String, String> parameters,
            List<String> patches,
            Symptom kind,
            Rate failures,
            Rate baseline) {}

    private record Fields(
            @JsonUnwrapped FollowUpHeader.Fields header,
            Rate original,
            Smallest smallest,
            List<Shrinking.Tried> steps) {}

    Conclusion conclusion() {
        if (standing.original().runs() == 0) {
            return new Conclusion("invalid", Conclusion.Standing.INVALID, "Nothing valid ran: " + standing.trouble());
        }
        String rates = Json.word(standing.symptom()) + " in " + standing.rate().withInterval() + " of runs"
                + (standing.undelayed().runs() == 0
                        ? "."
                        : "; with no delay, " + standing.undelayed().fraction() + ".");
        if (!standing.reproduces()) {
            return new Conclusion(
                    "nothing-reproduced",
                    Conclusion.Standing.CLEAN,
                    focus.id() + " did not fail often enough to be minimized: " + rates);
        }
        if (standing.rate().chanceAbove(standing.undelayed()) >= STILL_FAILS_BELOW) {
            return new Conclusion(
                    "nothing-reproduced",
                    Conclusion.Standing.CLEAN,
                    "The smallest case, " + smallest() + ", did not hold on fresh runs: " + rates);
        }
        return new Conclusion(
                "reproduced",
                Conclusion.Standing.FINDING,
                (standing.kept().isEmpty()
                                ? "No step kept the failure, so the case stays at "
                                : "The smallest case is ")
                        + smallest() + ": " + rates);
    }

    private String smallest() {
        var parts = new ArrayList<String>();
        standing.parameters().forEach((name, value) -> parts.add(name + "=" + value));
        parts.addAll(standing.patches());
        parts.add("count " + standing.count());
        return String.join(", ", parts);
    }

    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        var header = new FollowUpHeader(job, focus, version, trial, boards);
        if (format.equals("json")) {
            var smallest = new Smallest(
                    standing.count(),
                    standing.parameters(),
                    standing.patches(),
                    standing.symptom(),
                    standing.rate(),
                    standing.undelayed());
            out.write(Json.text(new Fields(header.json(), standing.original(), smallest, standing.steps())));
        } else {
            out.write(header.markdown(this::steps));
        }
    }

    private void steps(Markdown page) {
        page.paragraph("At the start: " + Json.word(standing.symptom()) + " in "
                + standing.original().withInterval() + " of runs. Now: " + smallest() + ".");
        if (!standing.steps().isEmpty()) {
            page.heading(2, "Steps");
            page.table(
                    List.of("Round", "Change", "Count", "Rate", "Result"),
                    standing.steps().stream()
                            .map(it -> List.of(
                                    String.valueOf(it.round()),
                                    it.change(),
                                    String.valueOf(it.count()),
                                    it.rate().fraction(),
                                    Json.word(it.fate()).replace('-', ' ')))
                            .toList());
        }
    }
}
