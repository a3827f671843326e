package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON report. Its fields are a public format.
 *
 * @param <R> a probe's row
 */
record JsonReport<R>(
        String id,
        String name,
        JobState state,
        @JsonUnwrapped AnswerJson answer,
        boolean simulated,
        @Nullable String simulator,
        Rules.Method method,
        String good,
        String bad,
        int commits,
        Cost totals,
        List<RangeRow> ranges,
        List<R> probes) {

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
            int left) {
        static Row of(String id, Probe probe, JobStatus job) {
            Reading reading = probe.reading();
            Board board = reading.board();
            Timings timings = probe.timings();
            return new Row(
                    id,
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
    }

    static JsonReport<Row> of(Findings findings, JobStatus job) {
        return of(
                List.of(findings),
                AnswerJson.of(findings, job),
                findings.probes().stream()
                        .map(probe -> Row.of(probe.key(), probe, job))
                        .toList(),
                job);
    }

    /** The first of the {@code searches} is that of the job's own repository. */
    static <R> JsonReport<R> of(List<Findings> searches, AnswerJson answer, List<R> probes, JobStatus job) {
        Range range = searches.get(0).history().range();
        return new JsonReport<>(
                job.id(),
                job.name(),
                job.state(),
                answer,
                Findings.simulation(searches).simulated(),
                Findings.simulation(searches).simulator(),
                searches.get(0).rules().method(),
                range.good().id(),
                range.bad().commit(),
                range.commits().size(),
                Cost.of(searches.stream().map(Totals::of).reduce(Totals::plus).orElseThrow()),
                searches.stream().map(RangeRow::of).toList(),
                probes);
    }

    static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
