package dev.ttfleet.coordinator.sweep.discover;

import com.google.common.collect.Lists;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs with live hooks at count 0 on one architecture, which show whether they fit, whether the test passes with them, and which of
 * them run. Hooks that do not fit are tried again in two halves.
 */
public final class LiveProbes {
    /** Enough for both seeds, and for a flaky test to pass once. */
    static final int RUNS = 4;

    private static final int MOST_HALVINGS = 2;

    /**
     * Idle hooks delay their actor too. With all 72 sites of ttnn.untilize hooked at once, unpack's hooks hid a race of the reader
     * up to count 170 that plain NOPs show from 56.
     */
    private static final int HOOKS_AN_ACTOR = 6;

    private final Map<String, Result> results = new HashMap<>();

    /** {@code name} is a number, and then a letter for each halving. */
    public record Probe(String name, HookTable table) {}

    public void add(String name, Result result) {
        results.put(name, result);
    }

    public static Optional<String> obstacle(SweepPlan plan, Optional<Long> address) {
        if (address.isEmpty()) {
            return Optional.of("the kernels are not compiled by a tt-metal with a place in L1 for the counts");
        }
        if (plan.trial().repeat() == Trial.Repeat.NEW_PROCESS) {
            return Optional.of("test.repeat is new-process");
        }
        return Optional.of("a live hook holds at most " + HookTable.LARGEST_COUNT + " fillers")
                .filter(it -> plan.counts().get(plan.counts().size() - 1) > HookTable.LARGEST_COUNT);
    }

    /** The probes that have settled their hooks, and those that are still to run. */
    public List<Probe> probes(SweepPlan plan, AutoHooks hooks, String arch, long address) {
        int capacity = Math.min(HookTable.LARGEST_COUNT, 2 * Integer.highestOneBit(plan.cureCount()) - 1);
        var probes = new ArrayList<Probe>();
        var taken = new HashMap<String, Integer>();
        var shares = new TreeMap<Integer, List<NamedDelay>>();
        hooks.delays().stream()
                .sorted(Comparator.comparing(hooks::priority))
                .forEachOrdered(hook -> shares.computeIfAbsent(
                                (taken.merge(hook.actor(), 1, Integer::sum) - 1) / HOOKS_AN_ACTOR,
                                it -> new ArrayList<>())
                        .add(hook));
        List<List<NamedDelay>> groups = shares.values().stream()
                .flatMap(it -> Lists.partition(it, HookTable.MOST_HOOKS - 1).stream())
                .toList();
        for (int number = 0; number < groups.size(); number++) {
            expand(Integer.toString(number), new HookTable(arch, address, capacity, groups.get(number)), 0, probes);
        }
        return probes;
    }

    private void expand(String name, HookTable table, int halvings, List<Probe> into) {
        List<NamedDelay> hooks = table.hooks().stream()
                .sorted(Comparator.comparing(NamedDelay::actor))
                .toList();
        if (!doesNotFit(name) || hooks.size() == 1 || halvings == MOST_HALVINGS) {
            into.add(new Probe(name, table));
            return;
        }
        // Every second hook, so that each actor's are halved.
        for (int half = 0; half < 2; half++) {
            List<NamedDelay> some = IntStream.iterate(half, it -> it < hooks.size(), it -> it + 2)
                    .mapToObj(hooks::get)
                    .toList();
            expand(name + "ab".charAt(half), table.with(some), halvings + 1, into);
        }
    }

    private boolean doesNotFit(String name) {
        return results.containsKey(name)
                && results.get(name).runs().stream().anyMatch(run -> run.verdict() == Verdict.COMPILE_ERROR);
    }

    public boolean hasResult(Probe probe) {
        return results.containsKey(probe.name());
    }

    /** Call once all have their results. */
    public LiveSetup setup(List<Probe> probes) {
        var tables = new ArrayList<HookTable>();
        var running = new ArrayList<NamedDelay>();
        var idle = new ArrayList<NamedDelay>();
        String obstacle = null;
        Duration runTime = Duration.ZERO;
        for (Probe probe : probes) {
            UnitReading reading = UnitReading.of(Objects.requireNonNull(results.get(probe.name())));
            List<Run> passed = reading.runs().stream()
                    .filter(run -> run.verdict() == Verdict.PASS)
                    .toList();
            HookTable table = probe.table();
            if (passed.isEmpty()) {
                obstacle = reading.trouble() != null
                        ? reading.trouble()
                        : "the test fails with live hooks at count 0: " + reading.evidence();
            } else if (table.ran(table.hooks().get(0), passed).isEmpty()) {
                obstacle = "the test is not one pytest process that loads ttfleet's plugin";
            } else {
                tables.add(table);
                table.hooks().forEach(hook -> (table.ran(hook, passed).orElseThrow() ? running : idle).add(hook));
                runTime = passed.get(passed.size() - 1).time();
            }
        }
        // An actor with no pass at all may run where the words do not reach, such as on an Ethernet core.
        Set<String> reached = running.stream().map(NamedDelay::actor).collect(Collectors.toSet());
        List<String> unreached = idle.stream()
                .map(NamedDelay::actor)
                .filter(it -> !reached.contains(it))
                .distinct()
                .toList();
        return new LiveSetup(
                tables,
                running,
                idle.stream().filter(it -> reached.contains(it.actor())).toList(),
                unreached.isEmpty() || obstacle != null
                        ? obstacle
                        : "no live hook of " + Nouns.some(unreached) + " was seen to run",
                runTime);
    }
}
