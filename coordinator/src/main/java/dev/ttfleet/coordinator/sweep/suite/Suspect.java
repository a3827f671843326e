package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A site of a kernel at which a delayed run has failed, in any of the tests that run that kernel.
 *
 * <pre>
 * WAITING     for the first looks of those tests, and for other suspects of its own tests
 * COMPARING   a unit shows whether a finding's cure cures it too; it is then MERGED, or else WAITING again
 * TRYING      a unit on each of those tests shows whether it fails there
 * CONFIRMING  a sweep of the site, on the cheapest test that does; it is then FOUND or DROPPED
 * </pre>
 */
final class Suspect {
    private static final int RUNS = 12;
    private static final double DIFFERS_BELOW = 0.01;
    private static final int MOST_TRIED = 16;

    /** Each test that shows a hang costs a reset. */
    private static final int MOST_TRIED_FOR_A_HANG = 4;

    enum State {
        WAITING,
        COMPARING,
        TRYING,
        CONFIRMING,
        FOUND,
        MERGED,
        DROPPED
    }

    final String prefix;
    final String siteId;
    final String kernelFile;
    final String arch;

    /** Each test's first. */
    final Map<SuiteTest, Hit> hits = new LinkedHashMap<>();

    /** The suspects that were merged into it. */
    final List<Suspect> others = new ArrayList<>();

    final Set<Suspect> compared = new HashSet<>();
    State state = State.WAITING;
    int failures;

    private final SweepPlan plan;
    private final Map<String, SuiteTest> trying = new LinkedHashMap<>();
    private final Set<SuiteTest> cleared = new HashSet<>();
    private final Map<SuiteTest, Hit> shown = new LinkedHashMap<>();
    private @Nullable Work comparison;
    private @Nullable Suspect comparedWith;
    private @Nullable HitSweep sweep;

    Suspect(SweepPlan plan, int number, String siteId, String kernelFile, String arch) {
        this.plan = plan;
        this.prefix = "f" + number + "@";
        this.siteId = siteId;
        this.kernelFile = kernelFile;
        this.arch = arch;
    }

    static KernelGroup groupOf(SuiteTest test) {
        return Objects.requireNonNull(test.group);
    }

    boolean isAHang() {
        return hits.values().iterator().next().symptom() == Symptom.HANG;
    }

    /** The tests with a hit whose groups have been probed. */
    List<SuiteTest> ready() {
        return hits.keySet().stream()
                .filter(it -> groupOf(it).state() == KernelGroup.State.SWEEPING)
                .toList();
    }

    /** Empty where the test's hit came of plain NOPs, which a live hook may not show. */
    private Optional<KernelGroup.LiveHook> liveHook(SuiteTest test) {
        Hit own = hits.get(test);
        return own == null
                ? groupOf(test).liveHookAt(siteId)
                : groupOf(test)
                        .liveHook(it -> own.live() && it.equals(own.delay().hook()));
    }

    private NamedDelay delayIn(SuiteTest test) {
        return hits.containsKey(test)
                ? hits.get(test).delay()
                : liveHook(test)
                        .orElseThrow()
                        .delay()
                        .times(hits.values().iterator().next().delay().count());
    }

    /** Begins a comparison, if one of its tests has both its own hook and the finding's cure live. */
    boolean compareWith(Suspect found) {
        compared.add(found);
        HitSweep confirmed = found.sweep();
        NamedDelay cure = confirmed
                .finding()
                .flatMap(it -> it.explanation().cures().stream().findFirst())
                .orElse(null);
        if (cure == null) {
            return false;
        }
        String cureSite = groupOf(confirmed.test).hooks().siteId(cure);
        for (SuiteTest test : found.tests()) {
            HookTable own = liveHook(test).map(KernelGroup.LiveHook::table).orElse(null);
            NamedDelay second = groupOf(test)
                    .liveHookAt(cureSite)
                    .map(KernelGroup.LiveHook::delay)
                    .orElse(null);
            if (hits.containsKey(test) && own != null && second != null && !cureSite.equals(siteId)) {
                HookTable table = own.indexOf(second) >= 0
                        ? own
                        : own.with(Stream.concat(own.hooks().stream(), Stream.of(second))
                                .toList());
                var runs = new ArrayList<>(Collections.nCopies(RUNS, List.of(delayIn(test))));
                runs.addAll(Collections.nCopies(RUNS, List.of(delayIn(test), second.times(cure.count()))));
                String key = prefix + "cure/" + found.prefix + "/" + test.number;
                trying.put(key, test);
                comparison = new Work(
                        key, arch, () -> LiveRuns.unit(plan, test, groupOf(test).hooks(), table, false, runs));
                comparedWith = found;
                state = State.COMPARING;
                return true;
            }
        }
        return false;
    }

    /** {@code users} are the tests that run its kernel. */
    void beginTrying(List<SuiteTest> users) {
        List<SuiteTest> chosen = users.stream()
                .filter(it -> it.arch.equals(arch) && (hits.containsKey(it) || !it.isSetAside()))
                .sorted(Comparator.comparing(SuiteTest::cost))
                .filter(it -> liveHook(it).isPresent())
                .limit(isAHang() ? MOST_TRIED_FOR_A_HANG : MOST_TRIED)
                .toList();
        if (!hits.keySet().containsAll(chosen) || hits.size() > 1) {
            chosen.forEach(it -> trying.put(prefix + "try/" + it.number, it));
        }
        state = State.TRYING;
    }

    boolean hasTried() {
        return state == State.TRYING && trying.isEmpty();
    }

    List<Work> work() {
        if (state == State.COMPARING) {
            return List.of(Objects.requireNonNull(comparison));
        }
        return trying.entrySet().stream()
                .map(it -> new Work(it.getKey(), arch, () -> {
                    SuiteTest test = it.getValue();
                    var runs = new ArrayList<>(Collections.nCopies(RUNS, List.<NamedDelay>of()));
                    runs.addAll(Collections.nCopies(RUNS, List.of(delayIn(test))));
                    return LiveRuns.unit(
                            plan,
                            test,
                            groupOf(test).hooks(),
                            liveHook(test).map(KernelGroup.LiveHook::table).orElseThrow(),
                            false,
                            runs);
                }))
                .toList();
    }

    void observe(Observation observation) {
        SuiteTest test = trying.remove(observation.key());
        if (test == null) {
            if (state == State.CONFIRMING) {
                sweep().observe(observation);
            }
            return;
        }
        var runs = new LiveRuns(test, observation.result());
        Tally first = runs.tally(0, RUNS);
        Tally second = runs.tally(RUNS, 2 * RUNS);
        if (state == State.COMPARING) {
            boolean cured = second.failures() == 0 && Symptom.MASKING.chance(second, first) < DIFFERS_BELOW;
            state = cured ? State.MERGED : State.WAITING;
            if (cured) {
                Objects.requireNonNull(comparedWith).others.add(this);
            }
        } else if (Symptom.MASKING.chance(first, second) < DIFFERS_BELOW
                || (first.failures() == 0 && second.hangs() > 0)) {
            shown.put(
                    test,
                    new Hit(
                            delayIn(test),
                            arch,
                            Objects.requireNonNull(observation.board()).id(),
                            Symptom.commonest(second).orElseThrow(),
                            true));
        } else if (second.failures() == 0) {
            cleared.add(test);
        }
    }

    /** The cheapest test that shows it. A rare failure shows in none, and is left to the tests that had a hit. */
    Optional<SuiteTest> cheapest(Predicate<SuiteTest> allowed) {
        return (shown.isEmpty() ? ready() : shown.keySet())
                .stream().filter(allowed).min(Comparator.comparing(SuiteTest::cost));
    }

    void confirmOn(SuiteTest test, HitSweep.Planners planners) {
        sweep = new HitSweep(
                plan,
                prefix,
                test,
                Objects.requireNonNull(shown.getOrDefault(test, hits.get(test))),
                liveHook(test).isPresent(),
                planners);
        state = State.CONFIRMING;
    }

    boolean isKnown() {
        return Objects.requireNonNull(plan.suite()).known().contains(siteId)
                || others.stream().anyMatch(Suspect::isKnown);
    }

    boolean wasSwept() {
        return sweep != null;
    }

    HitSweep sweep() {
        return Objects.requireNonNull(sweep);
    }

    /** Those that show it, or one that was merged into it; the one that confirmed it first. */
    List<SuiteTest> tests() {
        return Stream.of(
                        Stream.ofNullable(sweep).map(it -> it.test),
                        shown.keySet().stream(),
                        hits.keySet().stream().filter(it -> !cleared.contains(it)),
                        others.stream().flatMap(it -> it.tests().stream()))
                .flatMap(it -> it)
                .distinct()
                .toList();
    }

    SuiteSnapshot.Race view() {
        List<String> alsoAt = others.stream().map(it -> it.siteId).toList();

        HitSweep confirmed = sweep();
        return new SuiteSnapshot.Race(
                prefix,
                siteId,
                confirmed.finding().orElseThrow(),
                confirmed.snapshot(),
                confirmed.test.id,
                groupOf(confirmed.test).number,
                tests().stream().map(it -> it.id).toList(),
                alsoAt,
                isKnown());
    }
}
