package dev.ttfleet.cli.simulation;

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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A kind of job that wants a fixed list of units. As a bisect does, it stops wanting some once others are in. */
final class BatchKind implements JobKind<BatchKind.Plan> {
    static final String POISON = "poison";
    static final String HANGS = "hangs";

    /**
     * One unit.
     *
     * @param board the only one that it may run on; null for any
     * @param moot the key of a unit whose result makes this one needless; null for none
     */
    record Item(String key, String commit, String board, String moot) {}

    record Plan(List<Item> items) {}

    static JobOrder order(String user, Integer maxBoards, List<Item> items) {
        return new JobOrder(
                "batch",
                "batch",
                user,
                "",
                Json.text(new Plan(items)),
                new BoardFilter(null, null, maxBoards, Map.of(), 1),
                null,
                null,
                false,
                0,
                Map.of());
    }

    @Override
    public String name() {
        return "batch";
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
        throw new UnsupportedOperationException("the simulation submits plans, not job files");
    }

    @Override
    public DryRun describe(String name, Plan plan) {
        throw new UnsupportedOperationException("the simulation makes no dry runs");
    }

    @Override
    public Map<String, String> reportFiles(Plan plan) {
        return Map.of("md", "batch.md");
    }

    @Override
    public Planner planner(Plan plan, long seed) {
        return new BatchPlanner(plan);
    }

    private static final class BatchPlanner implements Planner {
        private final Plan plan;
        private final Map<String, Unit> wanted = new LinkedHashMap<>();
        private final Set<String> seen = new LinkedHashSet<>();

        BatchPlanner(Plan plan) {
            this.plan = plan;
            for (Item item : plan.items()) {
                var tree = new Tree(Source.of(new Checkout("repo", "mirror", item.commit())), null);
                Needs needs = item.board() == null ? Fixtures.ANY_BOARD : Fixtures.ANY_BOARD.on(item.board());
                wanted.put(
                        item.key(),
                        new Unit(item.key(), tree, List.of(), Fixtures.trial("true", Duration.ofMinutes(1)), needs));
            }
        }

        @Override
        public void observe(Observation observation) {
            Invariant.NO_UNIT_HAS_TWO_COUNTED_RESULTS.check(seen.add(observation.key()), () -> observation);
            wanted.remove(observation.key());
            plan.items().stream()
                    .filter(item -> observation.key().equals(item.moot()))
                    .forEach(item -> wanted.remove(item.key()));
        }

        @Override
        public Iterator<Unit> wanted(Situation situation) {
            return wanted.values().iterator();
        }

        @Override
        public boolean stillWants(String key) {
            return wanted.containsKey(key);
        }

        @Override
        public Optional<Conclusion> conclusion(Situation situation) {
            return wanted.isEmpty()
                    ? Optional.of(new Conclusion("done", Conclusion.Standing.CLEAN, "all ran"))
                    : Optional.empty();
        }

        @Override
        public Progress progress() {
            return new Progress(seen.size(), plan.items().size(), "units", "running", List.of());
        }

        @Override
        public Report report() {
            String keys = String.join(" ", seen);
            return (format, job, out) -> out.write(keys);
        }
    }
}
