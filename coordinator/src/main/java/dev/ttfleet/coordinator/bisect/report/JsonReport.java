package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Outlook;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON report. Its fields are a public format. */
@JsonInclude(JsonInclude.Include.ALWAYS)
record JsonReport(
        String id,
        String name,
        JobState state,
        @Nullable String outcome,
        @Nullable String reason,
        String message,
        @Nullable String culprit,
        List<String> candidates,
        List<Link> chain,
        @Nullable Double confidence,
        Outlook.@Nullable Effect effect,
        List<String> warnings,
        boolean simulated,
        Rules.Method method,
        String good,
        String bad,
        int commits,
        Cost totals,
        List<RangeRow> ranges,
        List<Row> probes) {

    record Link(String repo, String commit, String author, Instant date, String subject) {}

    record Cost(
            int probes,
            int runs,
            long commits,
            long builds,
            double checkoutSeconds,
            double buildSeconds,
            double testSeconds) {
        static Cost of(Totals totals) {
            return new Cost(
                    totals.probes(),
                    totals.runs(),
                    totals.commits(),
                    totals.builds(),
                    seconds(totals.checkout()),
                    seconds(totals.build()),
                    seconds(totals.test()));
        }
    }

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record Row(
            String id,
            String commit,
            @Nullable String board,
            @Nullable String host,
            Mark verdict,
            int runs,
            int failures,
            List<Double> values,
            @Nullable String reason,
            String attempt,
            @Nullable String log,
            @Nullable Instant started,
            @Nullable Instant testStarted,
            double checkoutSeconds,
            double buildSeconds,
            double testSeconds,
            int left) {}

    static JsonReport of(Findings findings, JobStatus job) {
        Range range = findings.history().range();
        Answer answer = findings.answer();
        Totals totals = Totals.of(findings);
        Optional<Commit> culprit = findings.culprit().flatMap(findings.history()::commit);
        return new JsonReport(
                job.id(),
                job.name(),
                job.state(),
                answer == null ? null : answer.reason().outcome(),
                answer == null ? null : Json.word(answer.reason()),
                answer == null ? job.message() : Explanation.of(findings, answer),
                findings.culprit().orElse(null),
                findings.candidates(),
                culprit.stream()
                        .map(it -> new Link(range.bad().repo(), it.id(), it.author(), it.date(), it.subject()))
                        .toList(),
                answer == null ? null : answer.confidence(),
                findings.outlook().effect(),
                Warnings.of(findings),
                findings.simulated(),
                findings.rules().method(),
                range.good().id(),
                range.bad().commit(),
                range.commits().size(),
                Cost.of(totals),
                List.of(RangeRow.of(findings)),
                findings.probes().stream().map(probe -> row(probe, job)).toList());
    }

    private static Row row(Probe probe, JobStatus job) {
        Reading reading = probe.reading();
        Board board = reading.board();
        Timings timings = probe.timings();
        return new Row(
                probe.key(),
                probe.commit(),
                board == null ? null : board.id(),
                board == null ? null : board.host(),
                reading.mark(),
                probe.runs(),
                reading.failures(),
                reading.values(),
                probe.reason(),
                probe.attempt(),
                probe.reachedHost() ? "/api/v1/jobs/" + job.id() + "/logs?attempt=" + probe.attemptNumber() : null,
                probe.reachedHost() ? timings.started() : null,
                probe.reachedHost() ? probe.testStarted() : null,
                seconds(timings.checkout()),
                seconds(timings.build()),
                seconds(timings.test()),
                probe.left());
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
