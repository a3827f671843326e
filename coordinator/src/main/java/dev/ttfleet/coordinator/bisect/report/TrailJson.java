package dev.ttfleet.coordinator.bisect.report;

import static dev.ttfleet.coordinator.bisect.report.JsonReport.seconds;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.pins.Failure;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Rung;
import dev.ttfleet.coordinator.bisect.pins.Step;
import dev.ttfleet.coordinator.bisect.pins.Trail;
import dev.ttfleet.coordinator.bisect.pins.Trail.Leg;
import dev.ttfleet.coordinator.bisect.search.Answer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON report of a descent through pins, with what that adds. A public format. */
record TrailJson(
        @JsonUnwrapped JsonReport<Row> report, List<Phase> stages, List<FailedBuild> failedBuilds, Fixer fixer) {

    record Row(
            @JsonUnwrapped JsonReport.Row row,
            int stage,
            String repo,
            @JsonUnwrapped @Nullable Built built) {
        static Row of(int stage, Leg leg, Probe probe, JobStatus job) {
            Step step = leg.steps().get(probe.key());
            // Stages that test the same commit count their probes alike.
            return new Row(
                    JsonReport.Row.of(probe.key() + "@" + stage, probe, job),
                    stage,
                    leg.repo(),
                    step == null ? null : Built.of(step));
        }
    }

    /** {@code outer} is the user's commit that was built around the dependency's. */
    record Built(Rung rung, @Nullable String outer, List<String> patches, boolean reverted) {
        static Built of(Step step) {
            Recipe recipe = step.recipe();
            return new Built(
                    step.rung(), recipe == null ? null : recipe.base().commit(), step.patches(), step.reverted());
        }
    }

    record Phase(
            int level,
            String repo,
            Trail.Purpose purpose,
            String good,
            String bad,
            int commits,
            @Nullable String outcome,
            JsonReport.Cost totals,
            double failedBuildSeconds,
            double fixerSeconds) {
        static Phase of(Leg leg) {
            Range range = leg.findings().history().range();
            Answer answer = leg.findings().answer();
            return new Phase(
                    leg.depth(),
                    leg.repo(),
                    leg.purpose(),
                    range.good().id(),
                    range.bad().commit(),
                    range.commits().size(),
                    answer == null ? null : answer.reason().outcome(),
                    JsonReport.Cost.of(Totals.of(leg.findings())),
                    seconds(TrailSummary.buildTime(leg.failures().stream())),
                    seconds(TrailSummary.fixerTime(leg.failures().stream())));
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
                    JsonReport.seconds(failure.result().timings().total()));
        }
    }

    record Fixer(long calls, long saved, double seconds) {}

    static TrailJson of(TrailSummary summary, JobStatus job) {
        List<Leg> legs = summary.trail().legs();
        var rows = new ArrayList<Row>();
        var failed = new ArrayList<FailedBuild>();
        for (int stage = 0; stage < legs.size(); stage++) {
            Leg leg = legs.get(stage);
            for (Probe probe : leg.findings().probes()) {
                rows.add(Row.of(stage, leg, probe, job));
            }
            for (Failure failure : leg.failures()) {
                if (!failure.attempt().isEmpty()) {
                    failed.add(FailedBuild.of(stage, failure));
                }
            }
        }
        return new TrailJson(
                JsonReport.of(legs.stream().map(Leg::findings).toList(), AnswerJson.of(summary, job), rows, job),
                legs.stream().map(Phase::of).toList(),
                failed,
                new Fixer(
                        summary.fixerCalls(),
                        summary.fixerCallsSaved(),
                        seconds(TrailSummary.fixerTime(summary.failures()))));
    }
}
