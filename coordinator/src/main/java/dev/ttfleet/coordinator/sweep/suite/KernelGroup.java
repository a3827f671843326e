package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.discover.LiveProbes;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Coverage;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Discovery;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.FailedPoint;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.Fate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tests that run the same compiled kernels. They take turns at one sequence of looks.
 *
 * <pre>
 * FINDING_SITES  its first test shows the sites, or that there are none
 * PROBING        that test has a first look with each live table, which also shows which hooks fit and run
 * SWEEPING       each other test has a first look; once the suite knows all its tests, long looks follow
 * </pre>
 */
final class KernelGroup {
    private static final int RUNS_OF_A_FIRST_LOOK = 32;

    /** A long look is one unit, so this bounds what a pause waits for and what the budget's end loses. */
    private static final Duration LONG_LOOK = Duration.ofSeconds(20);

    private static final int MOST_RUNS_OF_A_LOOK = 500;

    enum State {
        FINDING_SITES,
        PROBING,
        SWEEPING
    }

    final int number;
    final String key;
    final String arch;
    final List<String> kernelFiles;
    final List<SuiteTest> tests = new ArrayList<>();

    private final SweepPlan plan;
    private final List<Integer> countOrder;
    private final String prefix;
    private final Map<String, HookSet> sets = new LinkedHashMap<>();
    private final Map<String, Look> looks = new LinkedHashMap<>();
    private State state = State.FINDING_SITES;
    private @Nullable GroupSites search;
    private GroupSites.@Nullable Found found;
    private LiveProbes probes = new LiveProbes();
    private LiveSetup live = LiveSetup.none("");

    /** How many of its tests have been given their first look. */
    private int introduced;

    private @Nullable SuiteTest firstToFail;
    private int issued;
    private boolean hasLongLooks;
    private Duration longLookTime = Duration.ZERO;

    KernelGroup(
            SweepPlan plan, List<Integer> countOrder, int number, String key, SuiteTest first, Observation firstRun) {
        this.plan = plan;
        this.countOrder = countOrder;
        this.number = number;
        this.key = key;
        this.arch = first.arch;
        prefix = SuiteSnapshot.Group.prefix(number);
        kernelFiles = AutoHooks.shared(firstRun.result().compiled().kernels().stream()
                .map(Compiled.Kernel::source)
                .distinct()
                .sorted()
                .toList());
        search = new GroupSites(plan, first, firstRun, prefix, key);
    }

    State state() {
        return state;
    }

    AutoHooks hooks() {
        return (AutoHooks) Objects.requireNonNull(found).version().hooks();
    }

    /** With its live tables, for a sweep of one of its tests. */
    AutoHooks liveHooks() {
        Discovery known = Objects.requireNonNull(hooks().discovery());
        return new AutoHooks(
                hooks().options(),
                hooks().scanned(),
                false,
                new Discovery(
                        known.archs(),
                        List.of(),
                        List.of(),
                        known.pointTime(),
                        Map.of(
                                arch,
                                new LiveSetup(
                                        live.tables(),
                                        Stream.concat(live.running().stream(), live.neverRun().stream())
                                                .toList(),
                                        List.of(),
                                        live.obstacle(),
                                        live.runTime()))));
    }

    record LiveHook(NamedDelay delay, HookTable table) {}

    /** The first that is wanted, once the tables are known. */
    Optional<LiveHook> liveHook(Predicate<NamedDelay> wanted) {
        return state != State.SWEEPING
                ? Optional.empty()
                : sets.values().stream()
                        .flatMap(set -> Stream.ofNullable(set.table)
                                .flatMap(table ->
                                        set.hooks().stream().filter(wanted).map(it -> new LiveHook(it, table))))
                        .findFirst();
    }

    Optional<LiveHook> liveHookAt(String siteId) {
        return liveHook(it -> hooks().siteId(it).equals(siteId));
    }

    void stopAt(String siteId) {
        sets.values()
                .forEach(set -> set.hooks().stream()
                        .filter(it -> hooks().siteId(it).equals(siteId))
                        .forEach(set::stop));
    }

    List<Work> work() {
        return search != null
                ? search.work()
                : looks.values().stream()
                        .map(look -> new Work(
                                look.key(), arch, () -> look.unit(plan, countOrder, hooks(), state == State.PROBING)))
                        .toList();
    }

    List<Lookup> lookups() {
        return search == null ? List.of() : search.lookups();
    }

    void learn(String lookup, String answer) {
        if (search == null) {
            return;
        }
        search.learn(lookup, answer);
        found = search.found().orElse(null);
        search.refused().ifPresent(why -> live = LiveSetup.none(why));
        if (found != null || search.refused().isPresent()) {
            search = null;
            state = found == null ? State.SWEEPING : State.PROBING;
        }
    }

    /** Takes a failed point of a look. */
    interface Hits {
        void add(SuiteTest test, FailedPoint point, boolean live);
    }

    void observe(Observation observation, Hits hits) {
        Look look = looks.remove(observation.key());
        if (look == null) {
            if (search != null) {
                search.observe(observation);
            }
            return;
        }
        if (state == State.PROBING) {
            probes.add(look.set().name, LiveRuns.undelayedPart(observation.result()));
        }
        longLookTime =
                hasLongLooks ? longLookTime.plus(observation.result().timings().test()) : longLookTime;
        for (FailedPoint point : look.read(observation, countOrder, state == State.PROBING)) {
            firstToFail = firstToFail == null ? look.test() : firstToFail;
            hits.add(look.test(), point, look.set().table != null);
        }
        if (state == State.SWEEPING && !hasLongLooks) {
            introduce(look.test());
        }
    }

    private void introduce(SuiteTest test) {
        if (test.looks == 0 && !test.isSetAside()) {
            issue(nextOf(liveOrAll(List.copyOf(sets.values()))), test, RUNS_OF_A_FIRST_LOOK, List.of());
        }
    }

    /** Call after every change. {@code width} is how many long looks it may have open, and is 0 until the suite knows all its tests. */
    void advance(int width) {
        if (state == State.PROBING) {
            probe(Objects.requireNonNull(found));
        }
        if (state != State.SWEEPING) {
            return;
        }
        if (sets.isEmpty()) {
            tests.forEach(it -> it.setAside(
                    Fate.NOT_HOOKED, Objects.requireNonNullElse(live.obstacle(), "none of its sites runs")));
            return;
        }
        for (Look look : List.copyOf(looks.values())) {
            if (look.test().isSetAside()) {
                looks.remove(look.key());
                look.set().close(look, 0);
            }
        }
        for (; introduced < tests.size(); introduced++) {
            introduce(tests.get(introduced));
        }
        hasLongLooks |= width > 0 && looks.isEmpty();
        if (hasLongLooks) {
            issueLongLooks(width);
        }
    }

    private void probe(GroupSites.Found sites) {
        List<LiveProbes.Probe> all = sites.address()
                .map(it -> probes.probes(plan, hooks(), arch, it))
                .orElse(List.of());
        for (LiveProbes.Probe probe : all) {
            if (!sets.containsKey(probe.name())) {
                HookTable table = AutoHooks.shared(probe.table());
                issue(
                        newSet(probe.name(), table, table.hooks()),
                        tests.get(0),
                        RUNS_OF_A_FIRST_LOOK,
                        sites.earlier().failed().stream()
                                .filter(it -> table.indexOf(it) >= 0)
                                .toList());
            }
        }
        if (!all.stream().allMatch(probes::hasResult)) {
            return;
        }
        LiveSetup setup = probes.setup(all);
        live = new LiveSetup(
                setup.tables().stream().map(AutoHooks::shared).toList(),
                AutoHooks.shared(setup.running()),
                AutoHooks.shared(setup.neverRun()),
                setup.obstacle(),
                setup.runTime());
        probes = new LiveProbes();
        sets.values().forEach(it -> it.keep(live));
        sets.values().removeIf(it -> it.hooks().isEmpty() || !live.tables().contains(it.table));
        addCompiled(hook -> !live.running().contains(hook) && !live.neverRuns(hook));
        state = State.SWEEPING;
    }

    private void addCompiled(Predicate<NamedDelay> wanted) {
        hooks().delays().stream()
                .filter(it -> wanted.test(it) && !sets.containsKey(it.name()))
                .sorted(Comparator.comparing(hooks()::priority))
                .forEachOrdered(hook -> newSet(hook.name(), null, List.of(hook)));
    }

    /** A compiled look has one point, so a hook that failed in an earlier sweep goes back to that count. */
    private HookSet newSet(String name, @Nullable HookTable table, List<NamedDelay> hooks) {
        SuiteHistory.OfKernels earlier = Objects.requireNonNull(found).earlier();
        int rounds = table != null
                ? earlier.rounds().getOrDefault(name, 0)
                : earlier.failed().stream()
                        .filter(it -> it.hook().equals(hooks.get(0)))
                        .findFirst()
                        .map(it -> Math.max(0, countOrder.indexOf(it.count())))
                        .orElse(earlier.rounds().getOrDefault(name, 0));
        var set = new HookSet(
                name,
                table,
                hooks,
                rounds,
                countOrder.size() * (table == null ? 1 : plan.trial().runs()));
        earlier.partial().stream().filter(hooks::contains).forEach(set::missed);
        sets.put(name, set);
        return set;
    }

    private void issueLongLooks(int width) {
        List<SuiteTest> fit = tests.stream().filter(it -> !it.isSetAside()).toList();
        boolean goesOnCompiled = plan.delays() == Delays.AUTO
                && plan.budget() == null
                && looks.isEmpty()
                && sets.values().stream()
                        .noneMatch(it ->
                                it.hasRoundsLeft() || !it.view(true).failures().isEmpty());
        if (goesOnCompiled) {
            addCompiled(live.running()::contains);
        }
        int runs = (int) Math.min(
                MOST_RUNS_OF_A_LOOK,
                LONG_LOOK.toMillis() / Math.max(1, live.runTime().toMillis()));
        while (!fit.isEmpty() && looks.size() < width && sets.values().stream().anyMatch(HookSet::hasRoundsLeft)) {
            List<HookSet> open =
                    sets.values().stream().filter(HookSet::hasRoundsLeft).toList();
            List<HookSet> quick = liveOrAll(open);
            // Live and compiled looks alternate. The shift after each cycle keeps a test from always meeting the same
            // hooks.
            issue(
                    issued % 2 == 0 || quick.size() == open.size()
                            ? nextOf(quick)
                            : nextOf(
                                    open.stream().filter(it -> it.table == null).toList()),
                    fit.get((issued + issued / (fit.size() * quick.size())) % fit.size()),
                    runs,
                    List.of());
        }
    }

    private static List<HookSet> liveOrAll(List<HookSet> some) {
        return some.stream().anyMatch(it -> it.table != null)
                ? some.stream().filter(it -> it.table != null).toList()
                : some;
    }

    private static HookSet nextOf(List<HookSet> some) {
        return Collections.min(some, Comparator.comparingInt(HookSet::nextRound));
    }

    private void issue(HookSet set, SuiteTest test, int runs, List<NamedDelay> again) {
        String name = prefix + (state == State.PROBING ? "probe/" : "look/") + issued++ + "/" + test.number;
        looks.put(name, set.take(name, test, runs, again));
    }

    int awaitingFirstLooks() {
        return state != State.SWEEPING ? tests.size() : hasLongLooks ? 0 : looks.size();
    }

    /** Where it stands in the queue for boards: the least comes first. */
    record Rank(boolean isLong, long progress, int earlierLooks, int rarity, int number) {
        static final Comparator<Rank> ORDER = Comparator.comparing(Rank::isLong)
                .thenComparingLong(Rank::progress)
                .thenComparingInt(Rank::earlierLooks)
                .thenComparingInt(Rank::rarity)
                .thenComparingInt(Rank::number);
    }

    /** Empty if it has nothing to run. {@code rarity} is how many tests run its rarest kernel. */
    Optional<Rank> rank(int rarity) {
        int looked = tests.size() - awaitingFirstLooks();
        return search == null && looks.isEmpty()
                ? Optional.empty()
                : Optional.of(new Rank(
                        hasLongLooks,
                        hasLongLooks ? longLookTime.toSeconds() : looked,
                        tests.get(0).earlierLooks,
                        rarity,
                        number));
    }

    Optional<SuiteHistory.OfKernels> toKeep() {
        if (state != State.SWEEPING || found == null) {
            return Optional.empty();
        }
        var rounds = new TreeMap<>(found.earlier().rounds());
        var failed = new LinkedHashMap<NamedDelay, NamedDelay>();
        var partial = new LinkedHashSet<NamedDelay>();
        sets.forEach((name, set) -> {
            SuiteSnapshot.Covered covered = set.view(true);
            rounds.put(name, covered.rounds());
            covered.hooks().stream().filter(covered.partial()::contains).forEach(partial::add);
            covered.failures().forEach(it -> failed.putIfAbsent(it.delay().hook(), it.delay()));
        });
        return Optional.of(new SuiteHistory.OfKernels(rounds, List.copyOf(failed.values()), List.copyOf(partial)));
    }

    SuiteSnapshot.Group view() {
        var gaps = new ArrayList<>(found == null ? List.<String>of() : Coverage.gaps(found.version(), List.of(arch)));
        if (found != null && live.obstacle() != null && !live.obstacle().isEmpty()) {
            gaps.add("Some or all points are compiled: " + live.obstacle() + ".");
        }
        List<String> stopped = sets.values().stream()
                .flatMap(it -> it.stopped().stream())
                .map(NamedDelay::name)
                .distinct()
                .sorted()
                .toList();
        if (!stopped.isEmpty()) {
            gaps.add("After failures there, no further delay was tried at " + Nouns.some(stopped) + ".");
        }
        SuiteTest shown =
                firstToFail != null ? firstToFail : Collections.min(tests, Comparator.comparing(SuiteTest::cost));
        return new SuiteSnapshot.Group(
                number,
                arch,
                shown.id,
                kernelFiles,
                sets.values().stream().map(it -> it.view(tests.size() > 1)).toList(),
                gaps);
    }
}
