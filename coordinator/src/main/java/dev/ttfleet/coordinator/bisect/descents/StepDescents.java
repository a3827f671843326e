package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The descent of a bisect with one test. For a calibrated metric, more follow: wherever the part of a range before or
 * after a culprit still differs between its ends, that part is searched too.
 */
public final class StepDescents implements Descents {
    /** A slow drift has a step at every commit. */
    private static final int MOST_DESCENTS = 32;

    private final List<Descent> descents = new ArrayList<>();

    public StepDescents(Descent first) {
        descents.add(first);
    }

    @Override
    public void observe(DescentKey key, Observation observation) {
        tell(
                key,
                descent -> descent.observe(new Observation(
                        key.own(),
                        observation.attempt(),
                        observation.board(),
                        observation.result(),
                        observation.preparation())));
    }

    @Override
    public void learn(DescentKey key, String answer) {
        tell(key, descent -> descent.learn(key.own(), answer));
    }

    private void tell(DescentKey key, Consumer<Descent> news) {
        Descent descent = descents.get(key.descent());
        if (!descent.ended()) {
            news.accept(descent);
            if (descent.ended()) {
                searchOn(descent);
            }
        }
    }

    private void searchOn(Descent ended) {
        List<DescentSnapshot.Leg> legs = ended.snapshot().legs();
        for (int stage = 0; stage < legs.size(); stage++) {
            for (Range part : legs.get(stage).purpose() == DescentSnapshot.Purpose.SEARCH
                    ? unexplainedParts(legs.get(stage).findings())
                    : List.<Range>of()) {
                if (descents.size() < MOST_DESCENTS) {
                    descents.add(ended.within(stage, part));
                }
            }
        }
    }

    /** The parts beside a search's step whose ends still differ. Untestable commits may hide which commit that step is. */
    private static List<Range> unexplainedParts(LevelSnapshot search) {
        Answer answer = search.answer();
        if (search.rules().method() != Rules.Method.CALIBRATED
                || answer == null
                || (answer.reason() != Answer.Reason.FIRST_BAD && answer.reason() != Answer.Reason.HIDDEN)) {
            return List.of();
        }
        Range range = search.history().range();
        // With few runs the noise is hardly known, and another step like this one is worth a search that may find
        // nothing.
        double likely = step(search).map(it -> Math.abs(it.log()) / 2).orElse(0.0);
        BiPredicate<String, String> differ = (older, newer) -> Difference.between(search, older, newer)
                .map(it -> it.counts(search.rules(), likely))
                .orElse(true);
        List<Commit> suspects = suspects(search);
        Commit last = suspects.get(suspects.size() - 1);
        return Stream.concat(
                        range
                                .before(suspects.get(0))
                                .filter(part -> differ.test(
                                        range.good().id(), part.bad().commit()))
                                .stream(),
                        range
                                .after(last)
                                .filter(part ->
                                        differ.test(last.id(), range.bad().commit()))
                                .stream())
                .toList();
    }

    private static List<Commit> suspects(LevelSnapshot search) {
        return search.candidates().stream()
                .flatMap(id -> search.history().commit(id).stream())
                .toList();
    }

    private static Optional<Difference> step(LevelSnapshot search) {
        List<Commit> suspects = suspects(search);
        return suspects.get(0).parents().stream()
                .findFirst()
                .filter(parent -> search.history().commit(parent).isPresent())
                .flatMap(parent -> Difference.between(
                        search, parent, suspects.get(suspects.size() - 1).id()));
    }

    private IntStream running() {
        return IntStream.range(0, descents.size())
                .filter(number -> !descents.get(number).ended());
    }

    @Override
    public List<Unit> wanted(Situation situation) {
        int sharing = (int) running().count();
        return running()
                .boxed()
                .flatMap(number ->
                        descents.get(number).wanted(new FleetShare(situation, number, sharing, Set.of())).stream()
                                .map(unit -> new DescentKey(unit.key(), number, 0).on(unit, unit.trial())))
                .toList();
    }

    @Override
    public boolean stillWants(DescentKey key) {
        return descents.get(key.descent()).stillWants(key.own());
    }

    @Override
    public List<Tree> treesToKeep() {
        return running()
                .mapToObj(descents::get)
                .flatMap(descent -> descent.treesToKeep().stream())
                .toList();
    }

    @Override
    public List<Lookup> lookups() {
        return running()
                .boxed()
                .flatMap(number -> DescentKey.lookups(descents.get(number), number))
                .toList();
    }

    @Override
    public boolean ended() {
        return running().findAny().isEmpty();
    }

    @Override
    public BisectSnapshot snapshot() {
        List<DescentSnapshot> all = descents.stream().map(Descent::snapshot).toList();
        LevelSnapshot first = all.get(0).legs().get(0).findings();
        List<DescentSnapshot> found = all.stream()
                .filter(it -> first.rules().metric() != null && it.ownCulprit().isPresent())
                .sorted(oldestFirst(all))
                .toList();
        var steps = new ArrayList<BisectSnapshot.MetricStep>();
        Optional<Difference> left = found.isEmpty() || !ended() || first.rules().method() != Rules.Method.CALIBRATED
                ? Optional.empty()
                : Difference.between(
                        first,
                        first.history().range().good().id(),
                        first.history().range().bad().commit());
        for (DescentSnapshot descent : found) {
            Optional<Difference> step = step(descent.decisive().findings());
            steps.add(new BisectSnapshot.MetricStep(
                    descent, step.map(Difference::fraction).orElse(null)));
            left = left.flatMap(rest -> step.map(rest::minus));
        }
        return new BisectSnapshot(
                all,
                ended(),
                steps,
                left.filter(it -> it.counts(first.rules(), Double.POSITIVE_INFINITY))
                        .map(Difference::fraction)
                        .orElse(null),
                null);
    }

    /** The first range that holds a commit holds all that it is compared with, since later ones are its parts. */
    private static Comparator<DescentSnapshot> oldestFirst(List<DescentSnapshot> all) {
        return Comparator.comparing(
                descent -> descent.chain().stream()
                        .mapToInt(link -> all.stream()
                                .flatMap(it -> it.legs().stream())
                                .filter(leg -> leg.purpose() == DescentSnapshot.Purpose.SEARCH)
                                .map(leg -> leg.findings().history())
                                .filter(history -> history.commit(link.commit().id())
                                                .isPresent()
                                        && history.position(link.commit().id()) >= 0)
                                .findFirst()
                                .orElseThrow()
                                .position(link.commit().id()))
                        .toArray(),
                Arrays::compare);
    }
}
