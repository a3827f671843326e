package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.FailedPoint;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.Fate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.suite.Suspect.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a suite's hits to findings, with one finding for each race. */
final class Suspects {
    /** A site that so many tests have failed at does not wait for the rest of them. */
    private static final int ENOUGH_TESTS = 8;

    private static final int MOST_CONFIRMATIONS_A_TEST = 3;

    /** A site that has hung so many tests is tried in no other. */
    private static final int MOST_TESTS_HUNG = 3;

    /** What a test's hits came to. */
    record Shown(Fate fate, String reason) {}

    private final SweepPlan plan;
    private final Groups groups;
    private final HitSweep.Planners planners;
    private final List<Suspect> all = new ArrayList<>();
    private final Map<List<String>, Suspect> bySite = new HashMap<>();
    private final List<Suspect> open = new ArrayList<>();
    private final List<Suspect> found = new ArrayList<>();

    Suspects(SweepPlan plan, Groups groups, HitSweep.Planners planners) {
        this.plan = plan;
        this.groups = groups;
        this.planners = planners;
    }

    void add(SuiteTest test, FailedPoint point, boolean live) {
        AutoHooks hooks = Suspect.groupOf(test).hooks();
        String site = hooks.siteId(point.delay());
        Suspect suspect = bySite.compute(List.of(test.arch, site), (key, known) -> {
            if (known != null && (known.state != State.DROPPED || known.hits.containsKey(test))) {
                return known;
            }
            var fresh = new Suspect(
                    plan,
                    all.size(),
                    site,
                    hooks.sitesOf(point.delay()).kernel().file(),
                    test.arch);
            all.add(fresh);
            open.add(fresh);
            return fresh;
        });
        suspect.failures++;
        suspect.hits.putIfAbsent(
                test,
                new Hit(
                        point.delay(),
                        test.arch,
                        point.board(),
                        Symptom.commonest(point.tally()).orElseThrow(),
                        live));
        if (point.tally().hangs() > 0 && suspect.hits.size() >= MOST_TESTS_HUNG) {
            groups.stopAt(suspect.kernelFile, site);
        }
    }

    private Suspect owner(String key) {
        return all.get(Integer.parseInt(key.substring(1, key.indexOf('@'))));
    }

    void observe(Observation observation) {
        owner(observation.key()).observe(observation);
    }

    /** Takes the end of a confirmation. */
    void learn(String key) {
        Suspect suspect = owner(key);
        suspect.sweep().end();
        suspect.state = suspect.sweep().finding().isPresent() ? State.FOUND : State.DROPPED;
        if (suspect.state == State.FOUND) {
            found.add(suspect);
        }
    }

    /** Call after every change. With {@code last}, no further first look will come. */
    void advance(boolean last) {
        open.sort(Comparator.comparingInt(it -> -it.failures));
        var busy = new HashSet<SuiteTest>();
        open.stream()
                .filter(it -> it.state == State.TRYING || it.state == State.CONFIRMING)
                .forEach(it -> busy.addAll(it.hits.keySet()));
        for (Suspect suspect : open) {
            if (suspect.state == State.WAITING
                    && Collections.disjoint(busy, suspect.hits.keySet())
                    && isDue(suspect, last)) {
                begin(suspect);
            }
            if (suspect.hasTried()) {
                confirm(suspect);
            }
            if (suspect.state == State.TRYING || suspect.state == State.CONFIRMING) {
                busy.addAll(suspect.hits.keySet());
            }
        }
        // One that has closed may have held others back.
        if (open.removeIf(it -> it.state.compareTo(State.FOUND) >= 0)) {
            advance(last);
        }
    }

    private boolean isDue(Suspect suspect, boolean last) {
        return (last || groups.areProbed(suspect.kernelFile) || suspect.hits.size() >= ENOUGH_TESTS)
                && suspect.hits.keySet().stream()
                        .anyMatch(it -> Suspect.groupOf(it).state() == KernelGroup.State.SWEEPING);
    }

    private void begin(Suspect suspect) {
        for (Suspect race : found) {
            if (!suspect.compared.contains(race) && suspect.compareWith(race)) {
                return;
            }
        }
        if (suspect.ready().stream().anyMatch(it -> mayConfirm(suspect, it))) {
            suspect.beginTrying(groups.usersOf(suspect.kernelFile));
        } else {
            suspect.state = State.DROPPED;
        }
    }

    /** The search for a hang's cure takes dozens of resets, so a test gets one. */
    private static boolean mayConfirm(Suspect suspect, SuiteTest test) {
        return test.confirmations < MOST_CONFIRMATIONS_A_TEST && !(suspect.isAHang() && test.hasConfirmedHang);
    }

    private void confirm(Suspect suspect) {
        suspect.cheapest(it -> mayConfirm(suspect, it))
                .ifPresentOrElse(
                        test -> {
                            // Known findings must not use up the confirmations that a new one needs.
                            if (!suspect.isKnown()) {
                                test.confirmations++;
                                test.hasConfirmedHang |= suspect.isAHang();
                            }
                            suspect.confirmOn(test, planners);
                        },
                        () -> suspect.state = State.DROPPED);
    }

    /**
     * The confirmations that have a board now, by its id. A board runs one at a time, and nothing else, to keep its test process. With
     * {@code firstLooksDue}, those that only explain their finding get a quarter of the boards at most.
     */
    Map<String, HitSweep> onBoards(Situation situation, boolean firstLooksDue) {
        var sweeps = new LinkedHashMap<String, HitSweep>();
        Stream.concat(
                        confirming()
                                .filter(it -> !firstLooksDue || it.headlines().isEmpty()),
                        confirming()
                                .filter(it -> !it.headlines().isEmpty())
                                .limit(situation.boards().size() / 4))
                .forEach(it -> it.board(situation).ifPresent(board -> sweeps.putIfAbsent(board.id(), it)));
        return sweeps;
    }

    private Stream<HitSweep> confirming() {
        return open.stream()
                .filter(it -> it.state == State.CONFIRMING)
                .sorted(Comparator.comparing(it -> it.prefix))
                .map(Suspect::sweep);
    }

    Stream<Lookup> lookups() {
        return confirming().flatMap(HitSweep::lookups);
    }

    /** All but the confirmations'. A suspect needs the rest of its groups' probes, even after the budget's end. */
    Iterator<Work> work() {
        return open.stream()
                .flatMap(suspect -> suspect.state != State.WAITING
                        ? suspect.work().stream()
                        : suspect.hits.keySet().stream()
                                .limit(1)
                                .map(Suspect::groupOf)
                                .filter(it -> it.state() == KernelGroup.State.PROBING)
                                .flatMap(it -> it.work().stream()))
                .iterator();
    }

    Optional<String> anyArchWithWork() {
        return open.stream().findFirst().map(it -> it.arch);
    }

    boolean anyFound() {
        return withFindings().anyMatch(it -> !it.isKnown());
    }

    /** Those that are still being explained included. */
    private Stream<Suspect> withFindings() {
        return Stream.concat(
                found.stream(),
                open.stream()
                        .filter(it -> it.state == State.CONFIRMING
                                && !it.sweep().headlines().isEmpty()
                                && it.sweep().finding().isPresent()));
    }

    List<String> headlines() {
        return withFindings()
                .map(it -> it.sweep().test.id + ": " + it.sweep().headlines().get(0))
                .toList();
    }

    List<SuiteSnapshot.Race> races() {
        return withFindings().map(Suspect::view).toList();
    }

    Map<SuiteTest, Shown> byTest() {
        var shown = new HashMap<SuiteTest, Shown>();
        withFindings().forEach(race -> {
            var own = new Shown(race.isKnown() ? Fate.KNOWN : Fate.FINDING, "it shows the race at " + race.siteId);
            race.tests()
                    .forEach(test -> shown.merge(test, own, BinaryOperator.minBy(Comparator.comparing(Shown::fate))));
        });
        Set<Suspect> explained = withFindings().collect(Collectors.toSet());
        for (Suspect suspect : all) {
            suspect.hits.forEach((test, hit) -> {
                var own = new Shown(
                        Fate.UNCONFIRMED,
                        "a run failed (" + Json.word(hit.symptom()) + ") at "
                                + SuiteSnapshot.Group.prefix(Suspect.groupOf(test).number)
                                + hit.delay().name() + ":" + hit.delay().count()
                                + (suspect.wasSwept()
                                        ? ", and fresh runs have not confirmed that"
                                        : ", and that has not been checked"));
                boolean beside = !explained.contains(suspect) && suspect.state != State.MERGED;
                shown.merge(
                        test,
                        own,
                        (first, next) -> beside && !first.reason().contains(";")
                                ? new Shown(first.fate(), first.reason() + "; " + next.reason())
                                : first);
            });
        }
        return shown;
    }
}
