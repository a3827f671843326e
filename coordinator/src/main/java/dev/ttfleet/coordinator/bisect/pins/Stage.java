package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Level;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.ProbeKey;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One search, or one comparison of two commits. It stands between a {@link Level}, which asks for commits, and the fleet,
 * which builds trees: the level hears of a commit only once a tree of it was tested, or nothing is left to try.
 */
final class Stage {
    private final int number;
    private final DescentSnapshot.Purpose purpose;
    private final String name;
    private final BuildContext buildContext;
    private final Range range;
    private final Needs needs;
    private final Level level;
    private final Map<String, CommitBuilds> ladders = new LinkedHashMap<>();
    private final Map<String, BuildStep> stepOfProbe = new HashMap<>();

    /** For each signature, the commit whose call of the fixer the others wait for. */
    private final Map<String, CommitBuilds> callers = new LinkedHashMap<>();

    private final Map<StageKnowledge.Call, String> spent = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    /** Of each commit whose failed build the level has heard of. */
    private final Map<String, UpliftErrors> errors = new HashMap<>();

    /** The commits that the level last asked for. Only a hint. */
    private List<String> asked = List.of();

    Stage(
            int number,
            DescentSnapshot.Purpose purpose,
            String name,
            BuildContext buildContext,
            Range range,
            Rules rules,
            Needs needs) {
        this.number = number;
        this.purpose = purpose;
        this.name = name;
        this.buildContext = buildContext;
        this.range = range;
        this.needs = needs;
        this.level = new Level(
                range,
                rules,
                commit -> new Tree(Source.of(commit), buildContext.tree().build()),
                buildContext.trial(),
                needs);
    }

    BuildContext buildContext() {
        return buildContext;
    }

    DescentSnapshot.Purpose purpose() {
        return purpose;
    }

    Optional<Answer> answer() {
        return level.answer();
    }

    LevelSnapshot findings() {
        return level.findings();
    }

    /** The outer code that a commit's verdicts rest on. */
    Optional<Recipe> recipeOf(String commit) {
        return Optional.ofNullable(ladders.get(commit)).flatMap(CommitBuilds::built);
    }

    UpliftErrors errorsOf(String commit) {
        return errors.getOrDefault(commit, UpliftErrors.NONE);
    }

    DescentSnapshot.Leg leg() {
        return new DescentSnapshot.Leg(
                buildContext.depth(),
                purpose,
                name,
                buildContext.fixed() ? buildContext.favourite() : null,
                findings(),
                Map.copyOf(stepOfProbe),
                List.copyOf(failures));
    }

    List<Unit> wanted(Situation situation) {
        List<Unit> probes = level.wanted(new View(situation));
        asked = probes.stream().map(Stage::commitOf).distinct().toList();
        // A fixer goes on even if its own commit no longer matters: the next probe is likely to meet the same error.
        var units = new ArrayList<Unit>();
        callers.values()
                .forEach(commitBuilds -> unit(
                                ProbeKey.unasked(commitBuilds.commit()), commitBuilds, buildContext.tree(), needs)
                        .ifPresent(units::add));
        for (Unit probe : probes) {
            CommitBuilds commitBuilds = ladderOf(commitOf(probe));
            if (commitBuilds != null && commitBuilds.awaited().isEmpty()) {
                unit(probe.key(), commitBuilds, probe.tree(), probe.needs()).ifPresent(units::add);
            }
        }
        return units;
    }

    /** A commit that is built as it is needs no lookup for its one step. */
    private @Nullable CommitBuilds ladderOf(String commit) {
        if (buildContext.nesting().plain() && !ladders.containsKey(commit)) {
            var tree = new Tree(
                    buildContext.tree().source().at(range.bad().at(commit)),
                    buildContext.tree().build());
            ladders.computeIfAbsent(commit, CommitBuilds::new)
                    .add(new BuildStep(tree, BuildStrategy.AS_IS, null, "", false, null));
        }
        return ladders.get(commit);
    }

    private Optional<Unit> unit(String probe, CommitBuilds commitBuilds, Tree like, Needs where) {
        return commitBuilds
                .current()
                .map(BuildStep::tree)
                .map(tree -> tree.withIncremental(like.mayBeWarm()))
                .map(tree -> new Unit(
                        buildContext.nesting().plain()
                                ? probe
                                : new Key(probe, number, commitBuilds.position()).toString(),
                        tree,
                        List.of(),
                        buildContext.trial(),
                        where));
    }

    private static String commitOf(Unit probe) {
        return commitOf(probe.tree());
    }

    private static String commitOf(Tree standIn) {
        return Objects.requireNonNull(standIn.source().checkout()).commit();
    }

    private Optional<Tree> treeOf(Tree standIn) {
        return Optional.ofNullable(ladderOf(commitOf(standIn)))
                .flatMap(CommitBuilds::current)
                .map(BuildStep::tree)
                .map(tree -> tree.withIncremental(standIn.mayBeWarm()));
    }

    boolean stillWants(Key key) {
        return key.probe().equals(ProbeKey.unasked(key.commit())) || level.stillWants(key.probe());
    }

    List<Tree> treesToKeep() {
        return level.treesToKeep().stream()
                .flatMap(standIn -> treeOf(standIn).stream())
                .toList();
    }

    List<Lookup> lookups() {
        var lookups = new ArrayList<Lookup>();
        BuildContext on = buildContext;
        for (String commit : asked) {
            CommitBuilds commitBuilds = ladders.getOrDefault(commit, new CommitBuilds(commit));
            if (commitBuilds.current().isEmpty()) {
                StageKnowledge known = experience(commitBuilds);
                Checkout checkout = range.bad().at(commit);
                lookups.add(new Lookup(
                        new Key(commit, number, commitBuilds.position()).toString(),
                        sources -> NextBuild.next(on, checkout, known, sources)));
            }
        }
        return lookups;
    }

    private StageKnowledge experience(CommitBuilds commitBuilds) {
        var futile = new HashSet<StageKnowledge.Futile>();
        var built = new TreeMap<Integer, Recipe>();
        Uplift.Inside inside = buildContext.inside();
        if (inside == null || buildContext.fixed()) {
            return new StageKnowledge(List.of(), List.of(), futile, Map.of());
        }
        CommitGraph history = findings().history();
        built.put(-1, inside.parent());
        built.put(range.commits().size() - 1, inside.uplift());
        for (CommitBuilds other : ladders.values()) {
            other.built().ifPresent(recipe -> built.put(history.position(other.commit()), recipe));
            Set<String> symptom = StageKnowledge.symptom(other.failures());
            other.failures().forEach(failure -> futile.add(new StageKnowledge.Futile(symptom, failure.recipe())));
        }
        int position = history.position(commitBuilds.commit());
        List<Recipe> neighbours = built.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> Math.abs(entry.getKey() - position)))
                .map(Map.Entry::getValue)
                .toList();
        return new StageKnowledge(commitBuilds.failures(), neighbours, futile, Map.copyOf(spent));
    }

    void learn(Key key, BuildStep step) {
        CommitBuilds commitBuilds = ladders.computeIfAbsent(key.commit(), CommitBuilds::new);
        commitBuilds.add(step);
        Repair repair = step.repair();
        if (step.tree() == null) {
            Optional<Failure> first = commitBuilds.failures().stream().findFirst();
            Instant when =
                    first.map(failure -> failure.result().timings().started()).orElse(Instant.EPOCH);
            level.observe(new Observation(
                    ProbeKey.unasked(key.commit()),
                    first.map(Failure::attempt).orElse(""),
                    null,
                    Result.without(Outcome.UNTESTABLE, String.valueOf(step.reason()), when),
                    null));
        } else if (repair != null && spent.containsKey(StageKnowledge.Call.of(repair))) {
            // That call ended while this step was being chosen.
            commitBuilds.reconsider();
        } else if (repair != null) {
            callers.putIfAbsent(repair.signature(), commitBuilds);
        }
    }

    void observe(Key key, Observation observation) {
        CommitBuilds commitBuilds = Objects.requireNonNull(ladderOf(key.commit()));
        BuildStep step = commitBuilds.step(key.step());
        Result result = observation.result();
        boolean current = key.step() == commitBuilds.position();
        Optional<Repair> call = commitBuilds.awaited().filter(repair -> current);
        boolean tested = observation.board() != null;
        boolean climbs = buildContext.inside() != null
                && !buildContext.fixed()
                && !(current && commitBuilds.settled())
                && !buildContext.upliftErrors().showsIn(result);
        if (!tested && climbs && (call.isPresent() || result.outcome() == Outcome.BUILD_FAILED)) {
            if (current) {
                var failure = new Failure(key.commit(), step, observation.attempt(), result);
                failures.add(failure);
                commitBuilds.fail(failure);
                call.ifPresent(repair -> spent.put(StageKnowledge.Call.of(repair), String.valueOf(result.reason())));
            }
        } else {
            if (current && (tested || !climbs)) {
                commitBuilds.settle();
            }
            stepOfProbe.put(key.probe(), step);
            if (result.outcome() == Outcome.BUILD_FAILED) {
                errors.putIfAbsent(key.commit(), UpliftErrors.of(result));
            }
            level.observe(new Observation(
                    key.probe(),
                    observation.attempt(),
                    observation.board(),
                    asEvidence(result),
                    observation.preparation()));
        }
        call.ifPresent(this::wake);
    }

    private Result asEvidence(Result result) {
        boolean beside = result.outcome() == Outcome.BUILD_FAILED
                && buildContext.upliftErrors().known()
                && !buildContext.upliftErrors().showsIn(result);
        return beside
                ? new Result(
                        Outcome.UNTESTABLE,
                        "it fails with other errors than the uplift's: " + result.reason(),
                        List.of(),
                        result.timings(),
                        result.compiled(),
                        null)
                : result;
    }

    private void wake(Repair ended) {
        callers.remove(ended.signature());
        ladders.values().stream()
                .filter(commitBuilds -> commitBuilds
                        .awaited()
                        .filter(repair -> repair.signature().equals(ended.signature()))
                        .isPresent())
                .forEach(CommitBuilds::reconsider);
    }

    /** The fleet in the level's terms. */
    private final class View implements Situation {
        private final Situation fleet;

        View(Situation fleet) {
            this.fleet = fleet;
        }

        @Override
        public List<Board> boards() {
            return fleet.boards();
        }

        @Override
        public int buildSlots() {
            return fleet.buildSlots();
        }

        @Override
        public Set<String> underWay() {
            return fleet.underWay().stream()
                    .map(Key::parse)
                    .filter(key -> key.stage() == number && !key.probe().equals(ProbeKey.unasked(key.commit())))
                    .map(Key::probe)
                    .collect(Collectors.toSet());
        }

        @Override
        public Set<String> hostsWith(Tree standIn) {
            return treeOf(standIn).map(fleet::hostsWith).orElse(Set.of());
        }
    }
}
