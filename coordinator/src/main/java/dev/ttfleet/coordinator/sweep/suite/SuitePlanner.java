package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.collect.Iterators;
import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Budget;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.explore.CountOrder;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import dev.ttfleet.coordinator.sweep.report.SuiteReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sweeps each test of a suite. A key starts with what it belongs to: {@code tN@} a test's first run, {@code kN@} a group of tests with the same
 * kernels, and {@code fN@} a site that failed.
 */
public final class SuitePlanner implements Planner {
    private static final int MOST_HEADLINES = 50;

    private final SweepPlan plan;
    private final List<Integer> countOrder;
    private final Budget budget;
    private final SuiteHistory history;
    private final Groups groups;
    private final TestSurvey survey;
    private final Suspects suspects;
    private final Map<String, Board> boards = new TreeMap<>();

    private @Nullable Conclusion buildFailure;

    /** The units that the last round was offered, which need not be made again. */
    private Map<String, Unit> offered = new HashMap<>();

    private Optional<String> awaited = Optional.empty();

    public SuitePlanner(SweepPlan plan, HitSweep.Planners planners) {
        this.plan = plan;
        countOrder = CountOrder.of(plan.counts());
        budget = new Budget(plan.budget());
        history = new SuiteHistory(plan);
        groups = new Groups(plan, countOrder);
        survey = new TestSurvey(plan, history, groups);
        suspects = new Suspects(plan, groups, planners);
    }

    private boolean isOver() {
        return budget.isSpent() || (plan.stopAtFirstFinding() && suspects.anyFound());
    }

    private KernelGroup groupOf(String key) {
        return groups.all().get(Integer.parseInt(key.substring(1, key.indexOf('@'))));
    }

    @Override
    public void observe(Observation observation) {
        buildFailure = UnitReading.buildFailure(observation.result()).orElse(buildFailure);
        if (buildFailure != null) {
            return;
        }
        Optional.ofNullable(observation.board()).ifPresent(it -> boards.put(it.id(), it));
        switch (observation.key().charAt(0)) {
            case 'f' -> suspects.observe(observation);
            case 'k' -> {
                KernelGroup group = groupOf(observation.key());
                group.observe(observation, suspects::add);
                groups.changed(group);
            }
            default -> survey.observe(observation);
        }
        suspects.advance(isOver());
    }

    @Override
    public List<Lookup> lookups() {
        return Stream.of(budget.lookups().stream(), survey.lookups(), groups.lookups(), suspects.lookups())
                .flatMap(it -> it)
                .toList();
    }

    @Override
    public void learn(String key, String answer) {
        if (!budget.endsWith(key)) {
            switch (key.charAt(0)) {
                case 'f' -> suspects.learn(key);
                case 'k' -> {
                    groupOf(key).learn(key, answer);
                    groups.changed(groupOf(key));
                }
                default -> survey.learn(key, answer);
            }
        }
        suspects.advance(isOver());
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        Map<String, HitSweep> confirming = confirmations(situation);
        Map<String, List<String>> byArch = situation.boardsByArch();
        var free = new HashMap<String, Needs>();
        byArch.forEach((arch, ids) -> {
            List<String> others =
                    ids.stream().filter(it -> !confirming.containsKey(it)).toList();
            if (!others.isEmpty()) {
                free.put(
                        arch,
                        others.size() == situation.boards().size()
                                ? plan.needs()
                                : plan.needs().among(others));
            }
        });
        var pinned = new ArrayList<Unit>();
        confirming.forEach((board, sweep) -> Iterators.limit(sweep.work(situation), 2)
                .forEachRemaining(it -> pinned.add(
                        placed(it.key(), it.unit().get(), plan.needs().on(board)))));
        Map<String, Unit> earlier = offered;
        Map<String, Unit> now = new HashMap<>();
        offered = now;
        Iterator<Work> rest = Iterators.filter(
                free.isEmpty()
                        ? Collections.<Work>emptyIterator()
                        : Iterators.concat(suspects.work(), search(byArch.keySet())),
                it -> free.containsKey(it.arch())
                        && !situation.underWay().contains(it.key())
                        && !now.containsKey(it.key()));
        return Iterators.concat(
                pinned.iterator(),
                Iterators.transform(
                        rest,
                        it -> placed(
                                it.key(),
                                now.computeIfAbsent(
                                        it.key(),
                                        key -> earlier.containsKey(key)
                                                ? earlier.get(key)
                                                : it.unit().get()),
                                Objects.requireNonNull(free.get(it.arch())))));
    }

    /** Rare kernels are known only once all tests have run, but that must leave half of the budget for looks. */
    private Iterator<Work> search(Set<String> archs) {
        if (isOver()) {
            return Collections.emptyIterator();
        }
        return budget.isHalfSpent()
                ? Iterators.concat(groups.work(false), survey.work(archs), groups.work(true))
                : Iterators.concat(survey.work(archs), groups.work(false), groups.work(true));
    }

    private Map<String, HitSweep> confirmations(Situation situation) {
        boolean canRun = groups.anyArchWithWork()
                .filter(situation.boardsByArch()::containsKey)
                .isPresent();
        return suspects.onBoards(situation, !isOver() && canRun && groups.haveFirstLooks());
    }

    private static Unit placed(String key, Unit unit, Needs needs) {
        return new Unit(key, unit.tree(), unit.edits(), unit.trial(), needs, unit.step());
    }

    @Override
    public boolean stillWants(String key) {
        return !isOver() || !key.contains("@look/");
    }

    @Override
    public List<Tree> treesToKeep() {
        return List.of(plan.versions().get(0).tree());
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        if (buildFailure != null || survey.trouble().isPresent()) {
            return Optional.ofNullable(buildFailure)
                    .or(() -> survey.trouble().map(it -> new Conclusion("invalid", Conclusion.Standing.INVALID, it)));
        }
        budget.note(situation);
        confirmations(situation).values().forEach(it -> it.note(situation));
        Set<String> archs = situation.boardsByArch().keySet();
        Optional<String> unfinished = suspects.anyArchWithWork()
                .or(() -> isOver() ? Optional.empty() : survey.anyArchWithWork().or(groups::anyArchWithWork));
        awaited = archs.isEmpty()
                ? Optional.of("a board")
                : unfinished
                        .filter(it -> !archs.contains(it))
                        .map(it -> "a " + it + " board, which it began on and has not finished with");
        boolean done = unfinished.isEmpty() && (isOver() || (survey.isComplete() && survey.hasListed(archs)));
        return done ? Optional.of(SuiteSummary.conclusion(snapshot())) : Optional.empty();
    }

    @Override
    public Optional<String> awaited() {
        return awaited;
    }

    @Override
    public Conclusion withoutAwaited(String why) {
        Conclusion sofar = SuiteSummary.conclusion(snapshot());
        return sofar.standing() == Conclusion.Standing.FINDING
                ? new Conclusion(sofar.outcome(), sofar.standing(), sofar.message() + " " + why)
                : Conclusion.incomplete(why);
    }

    @Override
    public Progress progress() {
        int tests = survey.tests().size();
        int due = survey.pending() + groups.awaitingFirstLooks();
        String stage = tests == 0
                ? "listing the tests"
                : isOver()
                        ? "confirming hits"
                        : survey.pending() > 0
                                ? "finding the kernels of " + survey.pending() + " more tests"
                                : groups.haveFirstLooks()
                                        ? "first looks"
                                        : groups.haveWork() ? "long looks" : "confirming hits";
        return new Progress(
                tests - due,
                tests,
                "tests",
                stage,
                suspects.headlines().stream().limit(MOST_HEADLINES).toList());
    }

    @Override
    public Map<String, Object> carryover() {
        return history.toKeep(survey.tests(), groups.all());
    }

    @Override
    public Report report() {
        return new SuiteReport(snapshot());
    }

    private SuiteSnapshot snapshot() {
        Map<SuiteTest, Suspects.Shown> shown = suspects.byTest();
        return new SuiteSnapshot(
                plan,
                List.copyOf(boards.values()),
                survey.tests().stream().map(it -> it.view(shown.get(it))).toList(),
                groups.all().stream().map(KernelGroup::view).toList(),
                suspects.races(),
                countOrder,
                budget.isSpent());
    }
}
