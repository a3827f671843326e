package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.suite.KernelGroup.Rank;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A suite's groups, in the order in which they are due a board. */
final class Groups {
    /** The long looks that are open in all, so that a few tests can still fill a fleet. */
    private static final int OPEN_LOOKS = 256;

    private final SweepPlan plan;
    private final List<Integer> countOrder;
    private final List<KernelGroup> all = new ArrayList<>();
    private final Map<String, KernelGroup> byKey = new HashMap<>();
    private final NavigableMap<Rank, KernelGroup> queue = new TreeMap<>(Rank.ORDER);
    private final Map<KernelGroup, Rank> ranks = new HashMap<>();
    private final Set<KernelGroup> asking = new LinkedHashSet<>();

    /** By a kernel's file. */
    private final ListMultimap<String, SuiteTest> users = ArrayListMultimap.create();

    private final SetMultimap<String, KernelGroup> unprobed = HashMultimap.create();

    /** The ids of the sites that are tried no more, by their kernel's file. */
    private final SetMultimap<String, String> stopped = HashMultimap.create();

    /** Each group, once for every test that awaits its first look. */
    private final Multiset<KernelGroup> awaiting = HashMultiset.create();

    private final Set<KernelGroup> findingSites = new HashSet<>();
    private int members;
    private boolean complete;

    Groups(SweepPlan plan, List<Integer> countOrder) {
        this.plan = plan;
        this.countOrder = countOrder;
    }

    /** How many tests have yet to have theirs. */
    int awaitingFirstLooks() {
        return awaiting.size();
    }

    List<KernelGroup> all() {
        return all;
    }

    /** Takes a test that has passed with no delay. */
    void add(SuiteTest test, String key, Observation firstRun) {
        KernelGroup group = byKey.computeIfAbsent(
                key, unused -> new KernelGroup(plan, countOrder, all.size(), key, test, firstRun));
        if (group.tests.isEmpty()) {
            all.add(group);
            group.kernelFiles.forEach(it -> unprobed.put(it, group));
        }
        test.group = group;
        group.tests.add(test);
        group.kernelFiles.forEach(it -> users.put(it, test));
        // Each new test can make another group's kernel less rare.
        (Integer.bitCount(++members) == 1 ? all : List.of(group)).forEach(this::changed);
    }

    /** Says whether every test has had its first run. Long looks wait for that. */
    void complete(boolean is) {
        if (complete != is) {
            complete = is;
            all.forEach(this::changed);
        }
    }

    void changed(KernelGroup group) {
        group.advance(complete ? Math.max(2, OPEN_LOOKS / all.size()) : 0);
        Optional.ofNullable(ranks.remove(group)).ifPresent(queue::remove);
        group.rank(group.kernelFiles.stream()
                        .mapToInt(it -> users.get(it).size())
                        .min()
                        .orElseThrow())
                .ifPresent(rank -> {
                    ranks.put(group, rank);
                    queue.put(rank, group);
                });
        awaiting.setCount(group, group.awaitingFirstLooks());
        findingSites.remove(group);
        if (group.state() == KernelGroup.State.FINDING_SITES) {
            findingSites.add(group);
        }
        asking.remove(group);
        if (!group.lookups().isEmpty()) {
            asking.add(group);
        }
        if (group.state() == KernelGroup.State.SWEEPING) {
            group.kernelFiles.forEach(it -> unprobed.remove(it, group));
        }
        group.kernelFiles.forEach(it -> stopped.get(it).forEach(group::stopAt));
    }

    void stopAt(String file, String siteId) {
        if (stopped.put(file, siteId)) {
            users.get(file).stream().map(Suspect::groupOf).distinct().forEach(it -> it.stopAt(siteId));
        }
    }

    /** The tests that run a kernel. */
    List<SuiteTest> usersOf(String file) {
        return users.get(file);
    }

    /** Whether every group that runs a kernel has had its first looks at it. */
    boolean areProbed(String file) {
        return complete && !unprobed.containsKey(file);
    }

    Stream<Lookup> lookups() {
        return asking.stream().flatMap(it -> it.lookups().stream());
    }

    boolean haveWork() {
        return !queue.isEmpty();
    }

    boolean haveFirstLooks() {
        return haveWork() && !queue.firstKey().isLong();
    }

    Optional<String> anyArchWithWork() {
        return Optional.ofNullable(queue.firstEntry()).map(it -> it.getValue().arch);
    }

    /** A few units of each group in turn, and then the rest of each. */
    Iterator<Work> work(boolean longLooks) {
        var border = new Rank(true, Long.MIN_VALUE, 0, 0, 0);
        // A group that is finding its sites has first looks to come, which a long one would hold up.
        Collection<KernelGroup> due = !longLooks
                ? queue.headMap(border).values()
                : findingSites.isEmpty() ? queue.tailMap(border).values() : List.of();
        return Iterables.concat(
                        Iterables.concat(Iterables.transform(
                                due,
                                it -> Iterables.limit(
                                        it.work(), it.state() == KernelGroup.State.SWEEPING ? 1 : Integer.MAX_VALUE))),
                        Iterables.concat(Iterables.transform(due, KernelGroup::work)))
                .iterator();
    }
}
