package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot.Status;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.job.Situation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some tests that have had the same verdict in every probe so far, and the one descent that they share. */
final class TestGroup {
    /** A flaky search would go on for hundreds of runs to show that a test which never fails has no culprit. */
    private static final int RUNS_WITHOUT_FAILURE = 50;

    final int number;
    final List<String> tests;
    final Descent descent;
    final Rules rules;

    /** All that its descent has been told, from which a part of the group starts its own. */
    private final List<Consumer<Descent>> history = new ArrayList<>();

    private final Map<String, TestProbe> probes = new HashMap<>();

    /** The probes that it last asked for, or that the group which it left did. Only a hint, which keeps their builds going. */
    private Set<String> asked = Set.of();

    private boolean planned;

    TestGroup(int number, List<String> tests, Rules rules, Function<Rules, Descent> start) {
        this.number = number;
        this.tests = tests;
        this.rules = rules;
        this.descent = start.apply(rules);
    }

    /** Some of its tests, which go on from where it stands. */
    TestGroup part(int next, List<String> some, Function<Rules, Descent> start) {
        var part = new TestGroup(next, some, rules, start);
        history.forEach(part::tell);
        part.asked = asked;
        return part;
    }

    void tell(Consumer<Descent> news) {
        history.add(news);
        news.accept(descent);
    }

    /** A second opinion runs each test alone, so that none is blamed for what the test before it left behind. */
    TestProbe probe(String key) {
        return probes.computeIfAbsent(
                key,
                unused -> new TestProbe(
                        tests, rules.badIf() != null || Descent.probeOf(key).number() > 1));
    }

    boolean awaits(DescentKey key) {
        return descent.stillWants(key.own()) && probe(key.own()).batches().containsKey(key.batch());
    }

    /** Until the tests have failed at the bad end, no other commit is worth a build. */
    List<Unit> probesWanted(Situation fleet, int sharing) {
        List<Unit> units = descent.wanted(new FleetShare(fleet, number, sharing, planned ? Set.of() : asked));
        planned = true;
        asked = units.stream().map(Unit::key).collect(Collectors.toSet());
        String bad = search().history().range().bad().commit();
        return atBadEnd().isPresent()
                ? units
                : units.stream()
                        .filter(unit -> unit.key().startsWith(bad))
                        .limit(1)
                        .toList();
    }

    /** Its first probe of the bad end. */
    Optional<Probe> atBadEnd() {
        LevelSnapshot search = search();
        return search.probes().stream()
                .filter(probe ->
                        probe.reading().node() == search.history().graph().badEnd())
                .findFirst();
    }

    Stream<Unit> unitsOf(Unit probe) {
        return probe(probe.key()).batches().entrySet().stream()
                .map(batch -> new DescentKey(probe.key(), number, batch.getKey())
                        .on(
                                probe,
                                probe.trial()
                                        .narrowed(
                                                batch.getValue(), probe.trial().timeout())));
    }

    private LevelSnapshot search() {
        return descent.snapshot().legs().get(0).findings();
    }

    /** Whether its tests pass at the bad end: once in a plain search, and in a flaky one every time of many. */
    boolean passes() {
        LevelSnapshot search = search();
        return rules.method() == Rules.Method.PLAIN
                ? atBadEnd()
                        .filter(probe -> probe.reading().mark() == Mark.GOOD)
                        .isPresent()
                : search.probes().stream().allMatch(probe -> probe.reading().failures() == 0)
                        && search.probes().stream()
                                        .mapToInt(probe -> probe.reading().runs())
                                        .sum()
                                >= RUNS_WITHOUT_FAILURE;
    }

    Status status() {
        LevelSnapshot search = search();
        if (search.rules().lessons().contains(Rules.Lesson.GOOD_END_LACKS_IMPORT)) {
            return Status.ALREADY_BROKEN;
        }
        for (int end : List.of(search.history().graph().badEnd(), Graph.GOOD_END)) {
            if (search.belief().untestable().contains(end) && search.culprit().isEmpty()) {
                Probe probe = search.probesOf(end).findFirst().orElseThrow();
                boolean absent =
                        probe.lacksCommand() || String.valueOf(probe.reason()).endsWith(TestProbe.ABSENT);
                return absent && end == Graph.GOOD_END
                        ? Status.NEW
                        : absent || probe.runs() > 0 ? Status.UNTESTABLE : Status.INCONCLUSIVE;
            }
        }
        if (!descent.ended()) {
            return Status.SEARCHING;
        }
        DescentSnapshot snapshot = descent.snapshot();
        if (snapshot.culprit().isPresent()) {
            return Status.FOUND;
        }
        return switch (Objects.requireNonNull(snapshot.lastSearch().findings().answer())
                .reason()) {
            case FIRST_BAD, HIDDEN -> Status.AMBIGUOUS;
            case GOOD_END_IS_BAD, BAD_MERGE_BASE -> Status.ALREADY_BROKEN;
            case BAD_END_IS_GOOD, ENDS_REVERSED, ENDS_ALIKE, CONTRADICTION -> Status.FLAKY;
            case BUDGET_SPENT -> rules.method() == Rules.Method.FLAKY ? Status.FLAKY : Status.INCONCLUSIVE;
            case END_UNTESTABLE -> Status.INCONCLUSIVE;
        };
    }
}
