package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A kind whose plan is the common sections as they were read. */
public final class EchoKind implements JobKind<EchoKind.Plan> {
    public static final JobKinds ALONE = new JobKinds(List.of(new EchoKind()));

    public record Plan(Tree tree, Trial trial, Needs needs) {}

    @Override
    public String name() {
        return "echo";
    }

    @Override
    public TestDefaults defaults() {
        return new TestDefaults(
                10, Duration.ofMinutes(2), Trial.Dispatch.SLOW, Trial.Repeat.IN_PROCESS, Map.of("LIMIT", "5"), false);
    }

    @Override
    public Class<Plan> planType() {
        return Plan.class;
    }

    @Override
    public void check(Value section) {
        section.only("words");
    }

    @Override
    public Plan plan(JobSpec spec, Value section, Sources sources) {
        return new Plan(spec.tree(), spec.trial(), spec.needs());
    }

    @Override
    public DryRun describe(String name, Plan plan) {
        return new DryRun(name(), name, plan.trial().runs(), "runs", List.of());
    }

    @Override
    public Planner planner(Plan plan, long seed) {
        throw new UnsupportedOperationException("an echo job is only ever read");
    }

    @Override
    public Map<String, String> reportFiles(Plan plan) {
        return Map.of("md", "echo.md", "json", "echo.json");
    }

    @Override
    public Optional<FollowUps<Plan>> followUps() {
        return Optional.of(new FollowUps<>() {
            @Override
            public FollowUp<Plan> plan(String action, Value options, Plan parent, Results results, Sources sources) {
                int runs = options.optional("runs").map(it -> it.integer(1, 99)).orElse(1);
                return new FollowUp<>(
                        action, new Plan(parent.tree(), parent.trial().withRuns(runs), parent.needs()), true);
            }

            @Override
            public Map<String, String> export(
                    Value options, Plan plan, Results results, Sources sources, Audience audience) {
                return Map.of("run.sh", plan.trial().command() + " for " + audience);
            }

            @Override
            public String diff(String point, Plan plan, Results results, Sources sources) {
                if (point.equals("unknown")) {
                    throw new BadInputException("there is no such point");
                }
                return "+" + point;
            }
        });
    }
}
