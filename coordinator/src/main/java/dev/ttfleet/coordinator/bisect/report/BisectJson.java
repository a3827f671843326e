package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.BuildStep;
import dev.ttfleet.coordinator.bisect.pins.BuildStrategy;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Leg;
import dev.ttfleet.coordinator.bisect.pins.Failure;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON report. Its fields are a public format. */
@JsonInclude(JsonInclude.Include.ALWAYS)
record BisectJson(
        @JsonUnwrapped ReportHeader header,
        @Nullable String reason,
        @Nullable String culprit,
        List<String> candidates,
        List<Link> chain,
        boolean cleanBuilds,
        @Nullable Double confidence,
        Belief.@Nullable Effect effect,
        List<String> warnings,
        Rules.Method method,
        String good,
        String bad,
        int commits,
        Cost totals,
        List<RangeRow> ranges,
        List<Row> probes,
        List<StageRow> stages,
        List<FailedBuild> failedBuilds,
        Fixer fixer) {

    record Link(
            String repo, String commit, String author, Instant date, String subject, Uplift.@Nullable Move pinMove) {
        static Link of(DescentSnapshot.Link link) {
            Commit commit = link.commit();
            return new Link(
                    link.repo(),
                    commit.id(),
                    commit.author(),
                    commit.date(),
                    commit.subject(),
                    link.uplift() == null ? null : link.uplift().move());
        }
    }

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
            int left,
            int stage,
            String repo,
            @JsonUnwrapped @Nullable Built built) {
        static Row of(String id, int stage, Leg leg, Probe probe, JobStatus job) {
            BuildStep step = leg.steps().get(probe.key());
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
                    probe.left(),
                    stage,
                    leg.repo(),
                    step == null ? null : Built.of(step));
        }
    }

    /** {@code outer} is the user's commit that was built around the dependency's. */
    record Built(BuildStrategy rung, @Nullable String outer, List<String> patches, boolean reverted) {
        static Built of(BuildStep step) {
            Recipe recipe = step.recipe();
            return new Built(
                    step.rung(), recipe == null ? null : recipe.base().commit(), step.patches(), step.reverted());
        }
    }

    record StageRow(
            int level,
            String repo,
            DescentSnapshot.Purpose purpose,
            String good,
            String bad,
            int commits,
            @Nullable String outcome,
            Cost totals,
            double failedBuildSeconds,
            double fixerSeconds) {
        static StageRow of(Leg leg) {
            Range range = leg.findings().history().range();
            Answer answer = leg.findings().answer();
            return new StageRow(
                    leg.depth(),
                    leg.repo(),
                    leg.purpose(),
                    range.good().id(),
                    range.bad().commit(),
                    range.commits().size(),
                    answer == null ? null : answer.reason().outcome(),
                    Cost.of(Totals.of(leg.findings())),
                    seconds(DescentSummary.buildTime(leg.failures().stream())),
                    seconds(DescentSummary.fixerTime(leg.failures().stream())));
        }
    }

    record FailedBuild(
            int stage,
            String commit,
            @JsonUnwrapped Built built,
            String signature,
            @Nullable String reason,
            String attempt,
            Instant started,
            double seconds) {
        static FailedBuild of(int stage, Failure failure) {
            return new FailedBuild(
                    stage,
                    failure.commit(),
                    Built.of(failure.step()),
                    failure.signature(),
                    failure.result().reason(),
                    failure.attempt(),
                    failure.result().timings().started(),
                    BisectJson.seconds(failure.result().timings().total()));
        }
    }

    record Fixer(long calls, long saved, double seconds) {}

    static BisectJson of(DescentSummary summary, JobStatus job) {
        DescentSnapshot snapshot = summary.snapshot();
        var rows = new ArrayList<Row>();
        var failed = new ArrayList<FailedBuild>();
        for (int stage = 0; stage < snapshot.legs().size(); stage++) {
            Leg leg = snapshot.legs().get(stage);
            for (Probe probe : leg.findings().probes()) {
                // Stages that test the same commit number their probes alike.
                rows.add(Row.of(probe.key() + (snapshot.nesting().plain() ? "" : "@" + stage), stage, leg, probe, job));
            }
            for (Failure failure : leg.failures()) {
                if (!failure.attempt().isEmpty()) {
                    failed.add(FailedBuild.of(stage, failure));
                }
            }
        }
        List<LevelSnapshot> searches =
                snapshot.legs().stream().map(Leg::findings).toList();
        Range range = searches.get(0).history().range();
        LevelSnapshot decisive = summary.decisive().findings();
        Answer answer = snapshot.end() == null ? null : decisive.answer();
        return new BisectJson(
                ReportHeader.of(job, LevelSnapshot.simulation(searches)),
                summary.reason(),
                snapshot.culprit().map(link -> link.commit().id()).orElse(null),
                decisive.candidates(),
                snapshot.chain().stream().map(Link::of).toList(),
                answer != null && decisive.restsOnCleanBuilds(),
                answer == null ? null : answer.confidence(),
                decisive.belief().effect(),
                summary.warnings(),
                searches.get(0).rules().method(),
                range.good().id(),
                range.bad().commit(),
                range.commits().size(),
                Cost.of(searches.stream().map(Totals::of).reduce(Totals::plus).orElseThrow()),
                searches.stream().map(RangeRow::of).toList(),
                rows,
                snapshot.legs().stream().map(StageRow::of).toList(),
                failed,
                new Fixer(
                        summary.fixerCalls(),
                        summary.fixerCallsSaved(),
                        seconds(DescentSummary.fixerTime(summary.failures()))));
    }

    static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
