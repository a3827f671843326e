package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.pins.Recipe;
import dev.ttfleet.coordinator.bisect.pins.Rung;
import dev.ttfleet.coordinator.bisect.pins.Step;
import dev.ttfleet.coordinator.bisect.pins.Trail;
import dev.ttfleet.coordinator.bisect.pins.Trail.Leg;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Outlook;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a descent through pins adds to the JSON report, or puts in place of its outermost search's. A public format. */
@JsonInclude(JsonInclude.Include.ALWAYS)
record TrailJson(
        @Nullable String outcome,
        @Nullable String reason,
        String message,
        @Nullable String culprit,
        List<String> candidates,
        List<Link> chain,
        @Nullable Double confidence,
        Outlook.@Nullable Effect effect,
        List<String> warnings,
        JsonReport.Cost totals,
        List<RangeRow> ranges,
        List<Row> probes,
        List<Phase> stages,
        List<FailedBuild> failedBuilds,
        Fixer fixer) {

    record Link(
            String repo, String commit, String author, Instant date, String subject, Uplift.@Nullable Move pinMove) {}

    record Row(
            @JsonUnwrapped JsonReport.Row row,
            int stage,
            String repo,
            @JsonUnwrapped @Nullable Built built) {}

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
            double fixerSeconds) {}

    record FailedBuild(
            int stage,
            String commit,
            @JsonUnwrapped Built built,
            String signature,
            @Nullable String reason,
            String attempt,
            double seconds) {}

    record Fixer(long calls, long saved, double seconds) {}

    static JsonNode of(TrailSummary summary, JobStatus job) {
        Trail trail = summary.trail();
        var rows = new ArrayList<Row>();
        var phases = new ArrayList<Phase>();
        var failed = new ArrayList<FailedBuild>();
        for (Leg leg : trail.legs()) {
            int stage = phases.size();
            JsonReport own = JsonReport.of(leg.findings(), job);
            for (JsonReport.Row row : own.probes()) {
                Step step = leg.steps().get(row.id());
                rows.add(new Row(row, stage, leg.repo(), step == null ? null : Built.of(step)));
            }
            leg.failures().stream()
                    .filter(failure -> !failure.attempt().isEmpty())
                    .forEach(failure -> failed.add(new FailedBuild(
                            stage,
                            failure.commit(),
                            Built.of(failure.step()),
                            failure.signature(),
                            failure.result().reason(),
                            failure.attempt(),
                            seconds(failure.result().timings().total()))));
            phases.add(new Phase(
                    leg.depth(),
                    leg.repo(),
                    leg.purpose(),
                    own.good(),
                    own.bad(),
                    own.commits(),
                    own.outcome(),
                    own.totals(),
                    seconds(TrailSummary.buildTime(leg.failures().stream())),
                    seconds(TrailSummary.fixerTime(leg.failures().stream()))));
        }
        Optional<Conclusion> conclusion = summary.conclusion();
        Findings decisive = summary.decisive().findings();
        var own = new TrailJson(
                conclusion.map(Conclusion::outcome).orElse(null),
                summary.reason(),
                conclusion.map(Conclusion::message).orElse(job.message()),
                trail.culprit().map(link -> link.commit().id()).orElse(null),
                decisive.candidates(),
                trail.chain().stream().map(TrailJson::link).toList(),
                conclusion
                        .map(ended -> decisive.answer())
                        .map(Answer::confidence)
                        .orElse(null),
                decisive.outlook().effect(),
                summary.warnings(),
                JsonReport.Cost.of(trail.legs().stream()
                        .map(leg -> Totals.of(leg.findings()))
                        .reduce(Totals::plus)
                        .orElseThrow()),
                trail.legs().stream().map(leg -> RangeRow.of(leg.findings())).toList(),
                rows,
                phases,
                failed,
                new Fixer(
                        summary.fixerCalls(),
                        summary.fixerCallsSaved(),
                        seconds(TrailSummary.fixerTime(summary.failures()))));
        ObjectNode whole =
                Json.mapper().valueToTree(JsonReport.of(trail.legs().get(0).findings(), job));
        whole.setAll(Json.mapper().<ObjectNode>valueToTree(own));
        // Stages that test the same commit count their probes alike.
        whole.path("probes")
                .forEach(row -> ((ObjectNode) row)
                        .put(
                                "id",
                                row.path("id").asText() + "@"
                                        + row.path("stage").asInt()));
        return whole;
    }

    private static Link link(Trail.Link link) {
        Commit commit = link.commit();
        Uplift uplift = link.uplift();
        return new Link(
                link.repo(),
                commit.id(),
                commit.author(),
                commit.date(),
                commit.subject(),
                uplift == null ? null : uplift.move());
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
