package dev.ttfleet.coordinator.sweep.followup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Markdown;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replay at one moment.
 *
 * @param board empty before the first result
 */
record ReplayReport(
        Focus focus,
        SourceVersion version,
        Trial trial,
        List<Board> boards,
        String board,
        Sample point,
        Sample baseline)
        implements Report {
    /** One point was chosen beforehand, so no allowance for others is needed. */
    private static final double DIFFERS_BELOW = 0.05;

    private Symptom symptom() {
        Symptom expected = focus.symptom();
        return expected != null && (expected == Symptom.MASKING || expected.in(point.tally()) > 0)
                ? expected
                : Symptom.commonest(point.tally()).orElse(Symptom.MASKING);
    }

    Conclusion conclusion() {
        if (point.tally().runs() == 0) {
            return new Conclusion("invalid", Conclusion.Standing.INVALID, "Nothing valid ran: " + point.trouble());
        }
        Symptom symptom = symptom();
        boolean differs = symptom.chance(point.tally(), baseline.tally()) < DIFFERS_BELOW;
        String rates =
                focus.id() + " on board " + board + ": " + (symptom == Symptom.MASKING ? "failed" : Json.word(symptom))
                        + " in " + symptom.rate(point.tally()).withInterval() + " of runs; with no delay, "
                        + symptom.rate(baseline.tally()).fraction() + ".";
        String verdict = differs
                ? (symptom == Symptom.MASKING ? "The delay cures the failure. " : "Reproduced. ")
                : "No clear difference from the baseline. ";
        return new Conclusion(
                differs ? "reproduced" : "nothing-reproduced",
                differs || point.tally().failures() > 0 ? Conclusion.Standing.FINDING : Conclusion.Standing.CLEAN,
                verdict + rates);
    }

    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        var header = new FollowUpHeader(job, focus, version, trial, boards);
        out.write(format.equals("json") ? Json.text(json(header)) : header.markdown(this::table));
    }

    private record Fields(
            @JsonUnwrapped FollowUpHeader.Fields header, Rate failures, Tally baseline, List<Row> points) {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    private record Row(
            String id,
            String actor,
            String position,
            int count,
            String status,
            @Nullable String board,
            @JsonUnwrapped Tally tally) {}

    private Fields json(FollowUpHeader header) {
        NamedDelay delay = focus.series().delay();
        String status = point.units() == 0 ? "pending" : point.tally().runs() == 0 ? "invalid" : "done";
        return new Fields(
                header.json(),
                failures(point),
                baseline.tally(),
                List.of(new Row(
                        focus.id(),
                        delay.actor(),
                        delay.position(),
                        focus.count(),
                        status,
                        board.isEmpty() ? null : board,
                        point.tally())));
    }

    private static Rate failures(Sample sample) {
        return new Rate(sample.tally().failures(), sample.tally().runs());
    }

    private void table(Markdown page) {
        page.table(
                List.of("Delay", "Failures (95% interval)", "Mismatches", "NaNs", "Hangs", "Errors", "Drifts"),
                List.of(row(focus.series().title() + ": " + focus.count(), point), row("none", baseline)));
    }

    private static List<String> row(String name, Sample sample) {
        Tally tally = sample.tally();
        return Stream.of(
                        name,
                        failures(sample).withInterval(),
                        tally.mismatches(),
                        tally.nans(),
                        tally.hangs(),
                        tally.errors(),
                        tally.drifts())
                .map(String::valueOf)
                .toList();
    }
}
