package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot.Status;
import dev.ttfleet.coordinator.bisect.descents.BisectSnapshot.TestAnswer;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.Descent;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives each test its own answer. All start in one {@link TestGroup}, which divides whenever a probe tells its tests
 * apart, so a commit is built for all the tests that it can tell something about, and runs no others.
 */
public final class TestDescents implements Descents {
    private final Function<Rules, Descent> start;
    private final TestListing listing;
    private final boolean named;

    /** Has no tests. It finds the bad end's tree, in which they are listed. */
    private final TestGroup lister;

    private final Map<Integer, TestGroup> running = new TreeMap<>();
    private final List<TestAnswer> answers = new ArrayList<>();

    /** The descents that others have taken over from, whose probes were work all the same. */
    private final List<DescentSnapshot> superseded = new ArrayList<>();

    private int groups;
    private int passing;

    /** {@code names} are the tests that are known to have failed; none stands for all that the command selects. */
    public TestDescents(List<String> names, Rules rules, Function<Rules, Descent> start) {
        this.start = start;
        this.listing = new TestListing(names);
        this.named = !names.isEmpty();
        this.lister = new TestGroup(groups++, List.of(), rules, start);
        running.put(lister.number, lister);
    }

    @Override
    public void observe(DescentKey key, Observation observation) {
        TestGroup group = running.get(key.descent());
        if (group == lister) {
            listed(observation.result());
        } else if (group != null && group.probe(key.own()).observe(key.batch(), observation)) {
            Map<List<String>, Observation> parts = group.probe(key.own()).parts(key.own(), group.rules);
            running.remove(group.number);
            // Each part gets a new number, since the units that are under way run the tests of all.
            parts.forEach((tests, result) -> {
                TestGroup part = parts.size() == 1 ? group : group.part(groups++, tests, start);
                part.tell(descent -> descent.observe(result));
                place(part);
            });
        }
    }

    private void listed(Result result) {
        listing.observe(result);
        if (listing.complete() || listing.failure() != null) {
            running.remove(lister.number);
        }
        if (!listing.complete()) {
            return;
        }
        TestListing.Chosen chosen = listing.choose();
        if (!chosen.unknown().isEmpty()) {
            answers.add(new TestAnswer(chosen.unknown(), Status.NOT_SELECTED, null));
        }
        if (lister.rules.method() == Rules.Method.FLAKY) {
            searchAsFlaky(chosen.ids());
        } else if (!chosen.ids().isEmpty()) {
            place(lister.part(groups++, chosen.ids(), start));
        }
    }

    @Override
    public void learn(DescentKey key, String answer) {
        TestGroup group = running.remove(key.descent());
        if (group != null) {
            group.tell(descent -> descent.learn(key.own(), answer));
            place(group);
        }
        if (group == lister) {
            lister.atBadEnd()
                    .ifPresent(unmade ->
                            listed(Result.without(Outcome.UNTESTABLE, String.valueOf(unmade.reason()), Instant.EPOCH)));
        }
    }

    /** Lets a group go on, or ends it. */
    private void place(TestGroup group) {
        Status status = group == lister ? Status.SEARCHING : group.passes() ? Status.FLAKY : group.status();
        if (status == Status.SEARCHING) {
            running.put(group.number, group);
        } else if (group.passes() && !named && group.rules.method() == lister.rules.method()) {
            superseded.add(group.descent.snapshot());
            passing += group.tests.size();
        } else if (status == Status.FLAKY && group.rules.method() == Rules.Method.PLAIN) {
            superseded.add(group.descent.snapshot());
            searchAsFlaky(group.tests);
        } else {
            answers.add(new TestAnswer(group.tests, status, group.descent.snapshot()));
        }
    }

    private void searchAsFlaky(List<String> tests) {
        tests.forEach(test -> place(new TestGroup(groups++, List.of(test), lister.rules.asFlaky(), start)));
    }

    /** As many groups as can keep the fleet busy, the flaky ones last: they take far more runs. */
    @Override
    public List<Unit> wanted(Situation situation) {
        List<TestGroup> first = running.values().stream()
                .sorted(Comparator.comparing(group -> group.rules.method()))
                .limit(Math.max(1, situation.boards().size() + situation.buildSlots()))
                .toList();
        return first.stream()
                .flatMap(group -> group.probesWanted(situation, first.size()).stream()
                        .flatMap(probe -> group == lister ? Stream.of(listing.next(probe)) : group.unitsOf(probe)))
                .toList();
    }

    @Override
    public boolean stillWants(DescentKey key) {
        TestGroup group = running.get(key.descent());
        return group == lister || (group != null && group.awaits(key));
    }

    @Override
    public List<Tree> treesToKeep() {
        return running.values().stream()
                .flatMap(group -> group.descent.treesToKeep().stream())
                .toList();
    }

    @Override
    public List<Lookup> lookups() {
        return running.values().stream()
                .flatMap(group -> DescentKey.lookups(group.descent, group.number))
                .toList();
    }

    @Override
    public boolean ended() {
        return running.isEmpty();
    }

    @Override
    public BisectSnapshot snapshot() {
        List<TestAnswer> all = Stream.concat(
                        answers.stream(),
                        running.values().stream()
                                .map(group -> new TestAnswer(group.tests, Status.SEARCHING, group.descent.snapshot())))
                .toList();
        List<DescentSnapshot> descents = Stream.concat(
                        all.stream().flatMap(answer -> Stream.ofNullable(answer.descent())), superseded.stream())
                .toList();
        return new BisectSnapshot(
                descents.isEmpty() ? List.of(lister.descent.snapshot()) : descents,
                ended(),
                List.of(),
                null,
                new BisectSnapshot.Tests(
                        all.stream().filter(answer -> !answer.ids().isEmpty()).toList(), passing, listing.failure()));
    }
}
