package dev.ttfleet.coordinator.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.Highlights;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import dev.ttfleet.coordinator.sweep.followup.MinimizePlanner;
import dev.ttfleet.coordinator.sweep.followup.ReplayPlanner;
import dev.ttfleet.coordinator.sweep.followup.SweepFollowUps;
import dev.ttfleet.coordinator.sweep.model.Actor;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.spec.SectionReader;
import dev.ttfleet.coordinator.sweep.suite.SuitePlanner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the delays that make a flaky kernel fail. */
public final class SweepKind implements JobKind<SweepPlan> {
    private static final TestDefaults DEFAULTS = new TestDefaults(
            10,
            Duration.ofMinutes(2),
            Trial.Dispatch.SLOW,
            Trial.Repeat.IN_PROCESS,
            Map.of("TT_METAL_OPERATION_TIMEOUT_SECONDS", "5"),
            true);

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
    public Optional<Value> ref(Value section) {
        return section.optional("refs").flatMap(refs -> refs.list().stream().findFirst());
    }

    @Override
    public SweepPlan plan(JobSpec spec, Value section, Sources sources) {
        return new SectionReader(spec, section, sources).plan();
    }

    @Override
    public DryRun describe(String name, SweepPlan plan) {
        var details = new ArrayList<String>();
        for (SourceVersion version : plan.versions()) {
            details.add((version.ref() == null ? "source: " : version.ref() + ": ") + version.origin());
            List<NamedDelay> delays = version.hooks().delays();
            for (Actor actor : version.hooks().actors()) {
                List<String> positions = delays.stream()
                        .filter(it -> it.actor().equals(actor.name()))
                        .map(NamedDelay::position)
                        .distinct()
                        .toList();
                details.add(actor.name() + " (" + actor.file() + "): " + String.join(", ", positions));
            }
        }
        if (plan.awaitsFirstRun()) {
            details.add(
                    plan.versions().get(0).hooks().actors().isEmpty()
                            ? "the points cannot be counted yet: a first run will show which kernels the test uses"
                            : "a first run will add the sites of the headers that the compiler uses, and drop those that it does not compile");
        }
        if (plan.suite() != null) {
            Suite.Changes changes = plan.suite().changes();
            details.add("each test is swept by itself"
                    + (changes == null
                            ? ""
                            : ", if it runs one of the "
                                    + Nouns.count(changes.paths().size(), "file") + " changed since "
                                    + changes.since()));
        }
        if (plan.budget() != null) {
            details.add(
                    "it stops after " + Nouns.count(Math.max(1, plan.budget().toMinutes()), "minute")
                            + ", and then only confirms its hits");
        }
        details.add("counts " + Counts.write(plan.counts()) + ", "
                + Nouns.count(plan.trial().runs(), "run")
                + " each, on each architecture; and a baseline on every board");
        if (!plan.escalations().steps().isEmpty()) {
            details.add("then, while nothing has reproduced: "
                    + plan.escalations().steps().stream().map(Json::word).collect(Collectors.joining(", ")));
        }
        return new DryRun(name(), name, plan.points(), "points", details);
    }

    @Override
    public Planner planner(SweepPlan plan, long seed) {
        Focus focus = plan.focus();
        if (focus != null) {
            return focus.action() == Focus.Action.REPLAY
                    ? new ReplayPlanner(plan, focus)
                    : new MinimizePlanner(plan, focus);
        }
        if (plan.suite() != null) {
            return new SuitePlanner(plan, (own, hit) -> new SweepPlanner(own, seed, hit));
        }
        return plan.awaitsFirstRun() ? new DiscoveringPlanner(plan, seed) : new SweepPlanner(plan, seed);
    }

    @Override
    public Map<String, String> reportFiles(SweepPlan plan) {
        Focus focus = plan.focus();
        String stem = (focus == null ? "perturb" : Json.word(focus.action())) + "_report.";
        var files = new TreeMap<String, String>();
        (focus == null ? List.of("md", "json", "csv") : List.of("md", "json"))
                .forEach(format -> files.put(format, stem + format));
        if (plan.suite() != null) {
            files.remove("csv");
            files.put("junit", stem + "xml");
        }
        if (focus == null) {
            files.put(LongReport.OVERVIEW, "perturb_overview.json");
        }
        return files;
    }

    @Override
    public Optional<FollowUps<SweepPlan>> followUps() {
        return Optional.of(new SweepFollowUps());
    }

    @Override
    public Highlights highlights(JsonNode report) {
        return Highlights.of(report.path("findings").valueStream(), Stream.of());
    }
}
