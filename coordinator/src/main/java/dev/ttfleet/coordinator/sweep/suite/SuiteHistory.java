package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/** What a suite leaves in the {@link Carryover} for the next, and reads of the last. */
final class SuiteHistory {
    private static final Pattern KERNEL = Pattern.compile("(.*/)?kernels(_ng)?/.*\\.(cpp|cc|hpp|h)");

    /** {@code files} is the key of the list of its kernels and headers. */
    record OfTest(String files, int looks) {}

    /** Each set's rounds by its name, the points that failed, which are tried again first, and the hooks that missed rounds. */
    record OfKernels(Map<String, Integer> rounds, List<NamedDelay> failed, List<NamedDelay> partial) {}

    /** For each of some tests its earlier looks; and the indexes of those that no change can have touched. */
    record OfTests(List<Integer> looks, Set<Integer> unchanged) {}

    private final SweepPlan plan;
    private final String scope;

    SuiteHistory(SweepPlan plan) {
        this.plan = plan;
        Source source = plan.versions().get(0).tree().source();
        scope = hash(List.of(
                source.checkout() == null
                        ? source.describe()
                        : source.checkout().repo(),
                plan.trial().dir(),
                plan.trial().env(),
                plan.trial().dispatch()));
    }

    private static String hash(Object value) {
        return DigestUtils.sha256Hex(Json.bytes(value)).substring(0, 24);
    }

    /** Equal for tests that compile to the same code. What a simulator covered does not count for cards. Where no code was seen, a test shares with none. */
    String keyOfKernels(SuiteTest test, Board.Kind kind, Compiled compiled) {
        return "kernels/"
                + hash(List.of(
                        scope,
                        test.arch,
                        kind,
                        plan.counts(),
                        ((AutoHooks) plan.versions().get(0).hooks()).options(),
                        compiled.kernels().stream()
                                .map(Compiled.Kernel::source)
                                .sorted()
                                .distinct()
                                .toList(),
                        compiled.binaries().isEmpty() ? test.id : compiled.binaries()));
    }

    private String keyOfTest(String arch, String id) {
        return "test/" + hash(List.of(scope, arch, id));
    }

    static OfKernels ofKernels(Carryover stored, String key) {
        return Json.read(stored.read(List.of(key)).getOrDefault(key, "{}"), OfKernels.class);
    }

    OfTests ofTests(Carryover stored, String arch, List<String> ids) {
        List<String> keys = ids.stream().map(it -> keyOfTest(arch, it)).toList();
        Map<String, String> found = stored.read(keys);
        List<OfTest> tests = keys.stream()
                .map(it -> found.containsKey(it) ? Json.read(found.get(it), OfTest.class) : new OfTest("", 0))
                .toList();
        Suite.Changes changes = Objects.requireNonNull(plan.suite()).changes();
        Set<String> untouched = changes == null ? Set.of() : untouched(stored, tests, changes);
        return new OfTests(
                tests.stream().map(OfTest::looks).toList(),
                IntStream.range(0, ids.size())
                        .filter(it -> changes != null
                                && untouched.contains(tests.get(it).files())
                                && !changes.touchTest(ids.get(it)))
                        .boxed()
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** The keys of the lists that hold no changed file. None, if a changed kernel is in no list, since any test may use it now. */
    private static Set<String> untouched(Carryover stored, List<OfTest> tests, Suite.Changes changes) {
        Set<String> unknown = changes.paths().stream()
                .filter(KERNEL.asMatchPredicate())
                .collect(Collectors.toCollection(HashSet::new));
        var untouched = new HashSet<String>();
        stored.read(tests.stream().map(OfTest::files).distinct().toList()).forEach((key, json) -> {
            List<String> files = List.of(Json.read(json, String[].class));
            files.forEach(unknown::remove);
            if (files.stream().noneMatch(changes::touch)) {
                untouched.add(key);
            }
        });
        return unknown.isEmpty() ? untouched : Set.of();
    }

    Map<String, Object> toKeep(List<SuiteTest> tests, Collection<KernelGroup> groups) {
        var records = new TreeMap<String, Object>();
        var keysOfFiles = new IdentityHashMap<List<String>, String>();
        for (SuiteTest test : tests) {
            if (!test.files.isEmpty() || test.looks > 0) {
                String files =
                        test.files.isEmpty() ? "" : keysOfFiles.computeIfAbsent(test.files, it -> "files/" + hash(it));
                records.put(keyOfTest(test.arch, test.id), new OfTest(files, test.earlierLooks + test.looks));
            }
        }
        keysOfFiles.forEach((files, key) -> records.put(key, files));
        groups.forEach(group -> group.toKeep().ifPresent(it -> records.put(group.key, it)));
        return records;
    }
}
