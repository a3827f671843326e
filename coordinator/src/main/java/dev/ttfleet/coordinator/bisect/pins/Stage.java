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
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.level.History;
import dev.ttfleet.coordinator.bisect.level.Level;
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
    private final Trail.Purpose purpose;
    private final Footing footing;
    private final Range range;
    private final Needs needs;
    private final Level level;
    private final Map<String, Ladder> ladders = new LinkedHashMap<>();
    private final Map<String, Step> stepOfProbe = new HashMap<>();

    /** For each signature, the commit whose call of the fixer the others wait for. */
    private final Map<String, Ladder> callers = new LinkedHashMap<>();

    private final Map<Experience.Call, String> spent = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    /** Of each commit whose failed build the level has heard of. */
    private final Map<String, BuildErrors> errors = new HashMap<>();

    /** The commits that the level last asked for. Only a hint. */
    private List<String> asked = List.of();

    Stage(int number, Trail.Purpose purpose, Footing footing, Range range, Rules rules, Needs needs) {
        this.number = number;
        this.purpose = purpose;
        this.footing = footing;
        this.range = range;
        this.needs = needs;
        this.level = new Level(
                range,
                rules,
                commit -> new Tree(Source.of(commit), footing.tree().build()),
                footing.trial(),
                needs);
    }

    Footing footing() {
        return footing;
    }

    Trail.Purpose purpose() {
        return purpose;
    }

    Optional<Answer> answer() {
        return level.answer();
    }

    Findings findings() {
        return level.findings();
    }

    /** The outer code that a commit's verdicts rest on. */
    Optional<Recipe> recipeOf(String commit) {
        return Optional.ofNullable(ladders.get(commit)).flatMap(Ladder::built);
    }

    BuildErrors errorsOf(String commit) {
        return errors.getOrDefault(commit, BuildErrors.NONE);
    }

    Trail.Leg leg() {
        return new Trail.Leg(
                footing.depth(),
                purpose,
                footing.fixed() ? footing.favourite() : null,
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
                .forEach(ladder -> unit(ProbeKey.unasked(ladder.commit()), ladder, footing.tree(), needs)
                        .ifPresent(units::add));
        for (Unit probe : probes) {
            Ladder ladder = ladderOf(commitOf(probe));
            if (ladder != null && ladder.awaited().isEmpty()) {
                unit(probe.key(), ladder, probe.tree(), probe.needs()).ifPresent(units::add);
            }
        }
        return units;
    }

    /** A commit that is built as it is needs no lookup for its one step. */
    private @Nullable Ladder ladderOf(String commit) {
        if (footing.nesting().plain() && !ladders.containsKey(commit)) {
            var tree = new Tree(
                    footing.tree().source().at(range.bad().at(commit)),
                    footing.tree().build());
            ladders.computeIfAbsent(commit, Ladder::new).climb(new Step(tree, Rung.AS_IS, null, "", false, null));
        }
        return ladders.get(commit);
    }

    private Optional<Unit> unit(String probe, Ladder ladder, Tree like, Needs where) {
        return ladder.current()
                .map(Step::tree)
                .map(tree -> tree.withIncremental(like.mayBeWarm()))
                .map(tree -> new Unit(
                        footing.nesting().plain() ? probe : new Key(probe, number, ladder.position()).toString(),
                        tree,
                        List.of(),
                        footing.trial(),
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
                .flatMap(Ladder::current)
                .map(Step::tree)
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
        Footing on = footing;
        for (String commit : asked) {
            Ladder ladder = ladders.getOrDefault(commit, new Ladder(commit));
            if (ladder.current().isEmpty()) {
                Experience known = experience(ladder);
                Checkout checkout = range.bad().at(commit);
                lookups.add(new Lookup(
                        new Key(commit, number, ladder.position()).toString(),
                        sources -> Climb.next(on, checkout, known, sources)));
            }
        }
        return lookups;
    }

    private Experience experience(Ladder ladder) {
        var futile = new HashSet<Experience.Futile>();
        var built = new TreeMap<Integer, Recipe>();
        Uplift.Inside inside = footing.inside();
        if (inside == null || footing.fixed()) {
            return new Experience(List.of(), List.of(), futile, Map.of());
        }
        History history = findings().history();
        built.put(-1, inside.parent());
        built.put(range.commits().size() - 1, inside.uplift());
        for (Ladder other : ladders.values()) {
            other.built().ifPresent(recipe -> built.put(history.position(other.commit()), recipe));
            Set<String> symptom = Experience.symptom(other.failures());
            other.failures().forEach(failure -> futile.add(new Experience.Futile(symptom, failure.recipe())));
        }
        int position = history.position(ladder.commit());
        List<Recipe> neighbours = built.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> Math.abs(entry.getKey() - position)))
                .map(Map.Entry::getValue)
                .toList();
        return new Experience(ladder.failures(), neighbours, futile, Map.copyOf(spent));
    }

    void learn(Key key, Step step) {
        Ladder ladder = ladders.computeIfAbsent(key.commit(), Ladder::new);
        ladder.climb(step);
        Repair repair = step.repair();
        if (step.tree() == null) {
            Optional<Failure> first = ladder.failures().stream().findFirst();
            Instant when =
                    first.map(failure -> failure.result().timings().started()).orElse(Instant.EPOCH);
            level.observe(new Observation(
                    ProbeKey.unasked(key.commit()),
                    first.map(Failure::attempt).orElse(""),
                    null,
                    Result.without(Outcome.UNTESTABLE, String.valueOf(step.reason()), when),
                    null));
        } else if (repair != null && spent.containsKey(Experience.Call.of(repair))) {
            // That call ended while this step was being chosen.
            ladder.reconsider();
        } else if (repair != null) {
            callers.putIfAbsent(repair.signature(), ladder);
        }
    }

    void observe(Key key, Observation observation) {
        Ladder ladder = Objects.requireNonNull(ladderOf(key.commit()));
        Step step = ladder.step(key.step());
        Result result = observation.result();
        boolean current = key.step() == ladder.position();
        Optional<Repair> call = ladder.awaited().filter(repair -> current);
        boolean tested = observation.board() != null;
        boolean climbs = footing.inside() != null
                && !footing.fixed()
                && !(current && ladder.settled())
                && !footing.upliftErrors().showsIn(result);
        if (!tested && climbs && (call.isPresent() || result.outcome() == Outcome.BUILD_FAILED)) {
            if (current) {
                var failure = new Failure(key.commit(), step, observation.attempt(), result);
                failures.add(failure);
                ladder.fail(failure);
                call.ifPresent(repair -> spent.put(Experience.Call.of(repair), String.valueOf(result.reason())));
            }
        } else {
            if (current && (tested || !climbs)) {
                ladder.settle();
            }
            stepOfProbe.put(key.probe(), step);
            if (result.outcome() == Outcome.BUILD_FAILED) {
                errors.putIfAbsent(key.commit(), BuildErrors.of(result));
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
                && footing.upliftErrors().known()
                && !footing.upliftErrors().showsIn(result);
        return beside
                ? new Result(
                        Outcome.UNTESTABLE,
                        "it fails with other errors than the uplift's: " + result.reason(),
                        List.of(),
                        result.timings(),
                        result.compiled())
                : result;
    }

    private void wake(Repair ended) {
        callers.remove(ended.signature());
        ladders.values().stream()
                .filter(ladder -> ladder.awaited()
                        .filter(repair -> repair.signature().equals(ended.signature()))
                        .isPresent())
                .forEach(Ladder::reconsider);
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
