package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot;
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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
        String find,
        String good,
        String bad,
        int commits,
        Cost totals,
        List<RangeRow> ranges,
        List<Row> probes,
        List<StageRow> stages,
        List<FailedBuild> failedBuilds,
        Fixer fixer,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<StepRow> steps,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<TestRow> tests) {

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record StepRow(String commit, @Nullable Double change, List<Link> chain) {
        static StepRow of(BisectSnapshot.MetricStep step) {
            return new StepRow(
                    step.descent().culprit().orElseThrow().commit().id(), step.change(), Link.all(step.descent()));
        }
    }

    /** {@code stages} are those that ran it. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    record TestRow(
            String id,
            BisectSnapshot.Status outcome,
            @Nullable String culprit,
            List<Link> chain,
            boolean flaky,
            String message,
            List<Integer> stages) {
        static Stream<TestRow> of(BisectSnapshot.TestAnswer answer, Map<Leg, Integer> numbers) {
            Optional<DescentSnapshot> descent = Optional.ofNullable(answer.descent());
            String culprit = descent.flatMap(DescentSnapshot::culprit)
                    .map(link -> link.commit().id())
                    .orElse(null);
            List<Link> chain = descent.map(Link::all).orElse(List.of());
            List<Integer> stages = descent.stream()
                    .flatMap(it -> it.legs().stream())
                    .map(numbers::get)
                    .toList();
            String message = TestsSummary.explain(answer);
            return answer.ids().stream()
                    .map(id -> new TestRow(id, answer.status(), culprit, chain, answer.flaky(), message, stages));
        }
    }

    record Link(
            String repo, String commit, String author, Instant date, String subject, Uplift.@Nullable Move pinMove) {
        static List<Link> all(DescentSnapshot descent) {
            return descent.chain().stream().map(Link::of).toList();
        }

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
            Rules.Method method,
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
                    leg.findings().rules().method(),
                    range.good().id(),
                    range.bad().commit(),
                    range.commits().size(),
                    answer == null ? null : answer.reason().outcome(),
                    Cost.of(Totals.of(leg.findings().probes())),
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

    static BisectJson of(BisectSummary summary, JobStatus job) {
        List<Leg> legs = summary.legs();
        var rows = new ArrayList<Row>();
        var failed = new ArrayList<FailedBuild>();
        var numbers = new IdentityHashMap<Leg, Integer>();
        for (int stage = 0; stage < legs.size(); stage++) {
            Leg leg = legs.get(stage);
            numbers.put(leg, stage);
            // Stages that test the same commit number their probes alike.
            String suffix = stage == 0 && summary.main().snapshot().nesting().plain() ? "" : "@" + stage;
            for (Probe probe : leg.findings().probes()) {
                rows.add(Row.of(probe.key() + suffix, stage, leg, probe, job));
            }
            for (Failure failure : leg.failures()) {
                if (!failure.attempt().isEmpty()) {
                    failed.add(FailedBuild.of(stage, failure));
                }
            }
        }
        List<LevelSnapshot> searches = legs.stream().map(Leg::findings).toList();
        Range range = searches.get(0).history().range();
        Rules rules = searches.get(0).rules();
        Optional<DescentSnapshot> only = summary.answering();
        Optional<LevelSnapshot> decisive = only.map(it -> it.decisive().findings());
        Optional<Answer> answer = only.filter(it -> it.end() != null)
                .map(it -> it.decisive().findings().answer());
        List<BisectSnapshot.MetricStep> steps = summary.snapshot().steps();
        // A search fits one step, so where there are more, its estimate has a part of theirs.
        Belief.Effect effect = steps.size() > 1
                ? steps.stream()
                        .filter(step -> step.descent().equals(summary.snapshot().main()))
                        .map(step -> new Belief.Effect(null, null, step.change()))
                        .findFirst()
                        .orElse(null)
                : decisive.map(it -> it.belief().effect()).orElse(null);
        return new BisectJson(
                ReportHeader.of(job, LevelSnapshot.simulation(searches)),
                only.map(it -> new DescentSummary(it).reason()).orElse(null),
                only.flatMap(DescentSnapshot::culprit)
                        .map(link -> link.commit().id())
                        .orElse(null),
                decisive.map(LevelSnapshot::candidates).orElse(List.of()),
                only.map(Link::all).orElse(List.of()),
                answer.isPresent() && decisive.orElseThrow().restsOnCleanBuilds(),
                answer.map(Answer::confidence).orElse(null),
                effect,
                summary.warnings(),
                rules.method(),
                rules.findsFix() ? "fix" : "break",
                range.good().id(),
                range.bad().commit(),
                range.commits().size(),
                Cost.of(summary.totals()),
                searches.stream().map(RangeRow::of).toList(),
                rows,
                legs.stream().map(StageRow::of).toList(),
                failed,
                new Fixer(
                        summary.fixerCalls(),
                        summary.fixerCallsSaved(),
                        seconds(DescentSummary.fixerTime(summary.failures()))),
                rules.metric() == null ? null : steps.stream().map(StepRow::of).toList(),
                summary.tests()
                        .map(it -> it.tests().answers().stream()
                                .flatMap(each -> TestRow.of(each, numbers))
                                .toList())
                        .orElse(null));
    }

    static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
