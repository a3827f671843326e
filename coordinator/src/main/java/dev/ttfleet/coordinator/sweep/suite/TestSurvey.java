package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.collect.Iterators;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.Fate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the tests on each architecture, and runs each with no delay. Those that pass and have kernels join the groups. */
final class TestSurvey {
    private static final int MOST_PAGES = 10;
    private static final String LIST = "list/";
    private static final String EARLIER = "earlier/";

    private final SweepPlan plan;
    private final Tree tree;
    private final SuiteHistory history;
    private final Groups groups;
    private final List<SuiteTest> tests = new ArrayList<>();
    private final SortedSet<SuiteTest> pending = new TreeSet<>(
            Comparator.comparingInt((SuiteTest it) -> it.earlierLooks).thenComparingInt(it -> it.number));

    /** By architecture, until its tests are made. */
    private final Map<String, Map<String, Verdict>> listings = new TreeMap<>();

    private final Set<String> listed = new TreeSet<>();
    private @Nullable String trouble;

    TestSurvey(SweepPlan plan, SuiteHistory history, Groups groups) {
        this.plan = plan;
        this.tree = plan.versions().get(0).tree();
        this.history = history;
        this.groups = groups;
    }

    List<SuiteTest> tests() {
        return tests;
    }

    int pending() {
        return pending.size();
    }

    /** Why the tests could not be listed. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    boolean isComplete() {
        return !listed.isEmpty() && listings.isEmpty() && pending.isEmpty();
    }

    boolean hasListed(Set<String> archs) {
        return listed.containsAll(archs);
    }

    Optional<String> anyArchWithWork() {
        return Stream.concat(
                        listings.keySet().stream(), pending.stream().limit(1).map(it -> it.arch))
                .findFirst();
    }

    Iterator<Work> work(Set<String> archs) {
        Iterator<Work> lists = archs.stream()
                .filter(it -> !listed.contains(it))
                .map(arch -> {
                    int page = listings.getOrDefault(arch, Map.of()).size() / Trial.MOST_LISTED;
                    return new Work(
                            LIST + page + "/" + arch,
                            arch,
                            () -> unit(plan.trial().listing(page)));
                })
                .iterator();
        return Iterators.concat(
                lists,
                Iterators.transform(
                        pending.iterator(),
                        test -> new Work(
                                "t" + test.number + "@first",
                                test.arch,
                                () -> unit(test.trial()
                                        .withRuns(2)
                                        .withCapture(new Capture(Map.of(), true, true, Products.NONE))))));
    }

    private Unit unit(Trial trial) {
        return new Unit("", tree, List.of(), trial, plan.needs());
    }

    void observe(Observation observation) {
        String key = observation.key();
        if (key.startsWith(LIST)) {
            list(key.substring(key.lastIndexOf('/') + 1), UnitReading.of(observation.result()));
        } else {
            admit(tests.get(Integer.parseInt(key.substring(1, key.indexOf('@')))), observation);
        }
        groups.complete(isComplete());
    }

    private void list(String arch, UnitReading reading) {
        Map<String, Verdict> page =
                reading.runs().isEmpty() ? Map.of() : reading.runs().get(0).tests();
        Map<String, Verdict> all = listings.computeIfAbsent(arch, it -> new LinkedHashMap<>());
        int before = all.size();
        all.putAll(page);
        if (reading.runs().isEmpty() && (before > 0 || !tests.isEmpty())) {
            all.put("the tests after the first " + before, Verdict.ERROR);
            listed.add(arch);
        } else if (all.isEmpty() && tests.isEmpty()) {
            trouble = "The command listed no test"
                    + (reading.tally().failures() > 0 || reading.trouble() != null
                            ? " (" + SuiteTest.why(reading) + ")"
                            : "")
                    + ". each: test needs one pytest process, without -n, whose command keeps PYTHONPATH.";
        } else if (all.size() == MOST_PAGES * Trial.MOST_LISTED) {
            trouble = "The command selects " + all.size() + " tests or more; select fewer.";
        } else if (all.size() - before < Trial.MOST_LISTED) {
            listed.add(arch);
        }
    }

    Stream<Lookup> lookups() {
        return listings.entrySet().stream()
                .filter(it -> listed.contains(it.getKey()))
                .map(it -> {
                    List<String> ids = List.copyOf(it.getValue().keySet());
                    String arch = it.getKey();
                    return new Lookup(EARLIER + arch, sources -> history.ofTests(sources.carryover(), arch, ids));
                });
    }

    void learn(String key, String answer) {
        String arch = key.substring(EARLIER.length());
        SuiteHistory.OfTests earlier = Json.read(answer, SuiteHistory.OfTests.class);
        int first = tests.size();
        Objects.requireNonNull(listings.remove(arch)).forEach((id, verdict) -> {
            int index = tests.size() - first;
            var test = new SuiteTest(tests.size(), id, arch, earlier.looks().get(index), plan.trial());
            tests.add(test);
            if (verdict == Verdict.SKIP) {
                test.setAside(Fate.SKIPPED, "pytest skipped the whole module; the log of the unit list says why");
            } else if (verdict != Verdict.PASS) {
                test.setAside(Fate.FAILS_UNDELAYED, "pytest could not collect it; the log of the unit list says why");
            } else if (earlier.unchanged().contains(index)) {
                test.setAside(Fate.UNCHANGED, "it ran no changed file in an earlier sweep");
            } else {
                pending.add(test);
            }
        });
        groups.complete(isComplete());
    }

    private void admit(SuiteTest test, Observation observation) {
        pending.remove(test);
        Result result = observation.result();
        UnitReading reading = UnitReading.of(result);
        Compiled compiled = result.compiled();
        test.spent(result, 0);
        List<String> files = AutoHooks.shared(Stream.concat(
                        compiled.kernels().stream().map(Compiled.Kernel::source),
                        compiled.images().stream().flatMap(it -> it.sources().keySet().stream()))
                .distinct()
                .sorted()
                .map(AutoHooks::shared)
                .toList());
        // A test that failed may have stopped before its last kernel, and debug information lacks a header of macros
        // alone.
        boolean knowsAll = reading.trouble() == null
                && reading.tally().failures() == 0
                && !compiled.images().isEmpty()
                && compiled.images().stream().allMatch(Compiled.Image::allSources);
        test.files = knowsAll ? files : List.of();
        Suite.Changes changes = Objects.requireNonNull(plan.suite()).changes();
        if (reading.trouble() != null || reading.tally().failures() > 0) {
            boolean skipped = reading.tally().failures() == 0
                    && result.runs().stream().anyMatch(it -> it.verdict() == Verdict.SKIP);
            test.setAside(skipped ? Fate.SKIPPED : Fate.FAILS_UNDELAYED, SuiteTest.why(reading));

        } else if (compiled.kernels().isEmpty()) {
            test.setAside(Fate.NOT_HOOKED, "it ran no kernel");
        } else if (changes != null
                && !changes.touchTest(test.id)
                && files.stream().noneMatch(changes::touch)
                && (knowsAll || changes.paths().stream().noneMatch(it -> it.matches(".*\\.(h|hpp|inl)")))) {
            test.setAside(Fate.UNCHANGED, "it runs no changed file");
        } else {
            test.passedFirst(result);
            Board board = Objects.requireNonNull(observation.board());
            test.outputs.learn(board.type(), result.runs());
            groups.add(test, history.keyOfKernels(test, board.kind(), compiled), observation);
        }
    }
}
