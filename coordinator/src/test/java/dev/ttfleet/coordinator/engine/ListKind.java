package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A kind of job that runs a fixed list of units, and reports each result as "key:outcome". */
final class ListKind implements JobKind<ListKind.Plan> {
    static final String EXPLOSIVE = "explosive";

    /** How many units its planners have been asked for, and in how many rounds. */
    long drawn;

    long rounds;

    /** What its planners say that they wait for. */
    Optional<String> awaited = Optional.empty();

    record Plan(List<Unit> units) {}

    static Tree tree(String commit) {
        return new Tree(Source.of(new Checkout("repo", "mirror", commit)), null);
    }

    static Unit unit(String key, String commit, Needs needs) {
        return new Unit(key, tree(commit), List.of(), Fixtures.trial("true", Duration.ofMinutes(1)), needs);
    }

    static List<Unit> units(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> unit("u" + i, "c", Fixtures.ANY_BOARD))
                .toList();
    }

    static JobOrder order(String user, BoardFilter boards, List<Unit> units) {
        return new JobOrder(
                "list", "a list", user, "", Json.text(new Plan(units)), boards, null, null, false, 0, Map.of());
    }

    @Override
    public String name() {
        return "list";
    }

    @Override
    public TestDefaults defaults() {
        return TestDefaults.PLAIN;
    }

    @Override
    public Class<Plan> planType() {
        return Plan.class;
    }

    @Override
    public Plan plan(JobSpec spec, Value section, Sources sources) {
        throw new UnsupportedOperationException();
    }

    @Override
    public DryRun describe(String name, Plan plan) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, String> reportFiles(Plan plan) {
        return Map.of("md", "list.md");
    }

    @Override
    public Planner planner(Plan plan, long seed) {
        Map<String, Observation> seen = new LinkedHashMap<>();
        return new Planner() {
            @Override
            public void observe(Observation observation) {
                if (observation.key().equals(EXPLOSIVE) || seen.put(observation.key(), observation) != null) {
                    throw new IllegalStateException("cannot take " + observation.key());
                }
            }

            @Override
            public Iterator<Unit> wanted(Situation situation) {
                rounds++;
                return plan.units().stream()
                        .filter(unit -> stillWants(unit.key()))
                        .peek(unit -> drawn++)
                        .iterator();
            }

            @Override
            public boolean stillWants(String key) {
                return !seen.containsKey(key);
            }

            @Override
            public Optional<Conclusion> conclusion(Situation situation) {
                return seen.size() < plan.units().size()
                        ? Optional.empty()
                        : Optional.of(new Conclusion("done", Conclusion.Standing.CLEAN, "all ran"));
            }

            @Override
            public Optional<String> awaited() {
                return awaited;
            }

            @Override
            public Progress progress() {
                return new Progress(seen.size(), plan.units().size(), "units", "listing", List.of());
            }

            @Override
            public Report report() {
                String text = seen.values().stream()
                        .map(it -> it.key() + ":" + Json.word(it.result().outcome()))
                        .collect(Collectors.joining(" "));
                return (format, job, out) -> out.write(text);
            }
        };
    }
}
