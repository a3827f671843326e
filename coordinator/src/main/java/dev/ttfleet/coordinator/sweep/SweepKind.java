package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import dev.ttfleet.coordinator.sweep.plan.Actor;
import dev.ttfleet.coordinator.sweep.plan.Counts;
import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.search.SweepPlanner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the delays that make a flaky kernel fail. */
public final class SweepKind implements JobKind<SweepPlan> {
    private static final TestDefaults DEFAULTS = new TestDefaults(
            10,
            Duration.ofMinutes(2),
            Trial.Dispatch.SLOW,
            Trial.Repeat.IN_PROCESS,
            Map.of("TT_METAL_OPERATION_TIMEOUT_SECONDS", "5"));

    @Override
    public String name() {
        return "sweep";
    }

    @Override
    public TestDefaults defaults() {
        return DEFAULTS;
    }

    @Override
    public Class<SweepPlan> planType() {
        return SweepPlan.class;
    }

    @Override
    public void check(Value section) {
        SectionReader.check(section);
    }

    @Override
    public SweepPlan plan(JobSpec spec, Value section, Sources sources) {
        return new SectionReader(spec, section, sources).plan();
    }

    @Override
    public DryRun describe(String name, SweepPlan plan) {
        var details = new ArrayList<String>();
        for (Version version : plan.versions()) {
            details.add((version.ref() == null ? "source: " : version.ref() + ": ") + version.origin());
            for (Actor actor : version.hooks().actors()) {
                List<String> positions = version.hooks().delays().stream()
                        .filter(it -> it.actor().equals(actor.name()))
                        .map(NamedDelay::position)
                        .distinct()
                        .toList();
                details.add(actor.name() + " (" + actor.file() + "): " + String.join(", ", positions));
            }
        }
        details.add("counts " + Counts.write(plan.counts()) + ", "
                + plan.trial().runs() + " runs each, on each architecture; and a baseline on every board");
        if (!plan.escalations().steps().isEmpty()) {
            details.add("then, while nothing has reproduced: "
                    + plan.escalations().steps().stream().map(Json::word).collect(Collectors.joining(", ")));
        }
        return new DryRun(name(), name, plan.points(), "points", details);
    }

    @Override
    public Planner planner(SweepPlan plan, long seed) {
        return new SweepPlanner(plan, seed);
    }

    @Override
    public Map<String, String> reportFiles(SweepPlan plan) {
        return new TreeMap<>(
                Map.of("md", "perturb_report.md", "json", "perturb_report.json", "csv", "perturb_report.csv"));
    }
}
