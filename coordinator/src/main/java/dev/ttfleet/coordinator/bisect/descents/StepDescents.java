package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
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
import java.util.function.Consumer;
import java.util.stream.IntStream;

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
            LevelSnapshot search = legs.get(stage).findings();
            if (search.rules().method() != Rules.Method.CALIBRATED
                    || legs.get(stage).purpose() != DescentSnapshot.Purpose.SEARCH
                    || search.culprit().isEmpty()) {
                continue;
            }
            String culprit = search.culprit().orElseThrow();
            Range range = search.history().range();
            // With few runs the noise is hardly known, and another step like this one is worth a search that may find
            // nothing.
            double likely = step(search).map(it -> Math.abs(it.log()) / 2).orElse(0.0);
            for (Range part : range.around(culprit)) {
                Optional<Difference> left = part.good().equals(range.good())
                        ? Difference.between(search, range.good().id(), parentOfCulprit(search))
                        : Difference.between(search, culprit, range.bad().commit());
                if (descents.size() < MOST_DESCENTS
                        && left.map(it -> it.counts(search.rules(), likely)).orElse(true)) {
                    descents.add(ended.within(stage, part));
                }
            }
        }
    }

    private static String parentOfCulprit(LevelSnapshot search) {
        Commit culprit = search.culprit().flatMap(search.history()::commit).orElseThrow();
        return culprit.parents().isEmpty()
                ? search.history().range().good().id()
                : culprit.parents().get(0);
    }

    private static Optional<Difference> step(LevelSnapshot search) {
        return search.culprit().flatMap(culprit -> Difference.between(search, parentOfCulprit(search), culprit));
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
