package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.ProbeKey;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.End;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Link;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot.Purpose;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes from level to level, as a {@link Planner} would. After a search finds its culprit:
 *
 * <ol>
 *   <li>if that moves a pin and changes more, each moved pin's two values are compared under its code and its parent's;
 *   <li>the dependency that makes a difference is searched, or else one that this has not cleared;
 *   <li>if the commit found and its parent were built with different outer code, they are compared under each.
 * </ol>
 */
public final class Descent {
    private static final String UPLIFT = "uplift@";

    /** What a stage that compares a pin's two values is about. */
    private record PinCheck(
            Uplift pin, boolean underUplift, @Nullable BuildContext below) {}

    private final Nesting nesting;
    private final Needs needs;
    private final boolean firstParent;
    private final List<Stage> stages = new ArrayList<>();
    private final List<Link> chain = new ArrayList<>();
    private final Map<Stage, PinCheck> checks = new LinkedHashMap<>();
    private List<Stage> active;
    private Stage search;
    private Rules rules;

    /** The trees that the last stages built, kept because the next stages often test some of them. */
    private List<Tree> inherited = List.of();

    private @Nullable End end;

    public Descent(Nesting nesting, Range range, Rules rules, Tree tree, Trial trial, Needs needs) {
        this(
                new BuildContext(nesting, tree, trial, List.of(), null, null, false, UpliftErrors.NONE),
                List.of(),
                range,
                rules,
                needs);
    }

    private Descent(BuildContext buildContext, List<Link> above, Range range, Rules rules, Needs needs) {
        this.nesting = buildContext.nesting();
        this.rules = rules;
        this.needs = needs;
        this.firstParent = range.firstParent();
        chain.addAll(above);
        search = new Stage(0, Purpose.SEARCH, Pin.nameOf(range.bad().repo()), buildContext, range, rules, needs);
        stages.add(search);
        active = List.of(search);
    }

    /** Another descent, which begins in a part of the range that one of this one's stages searched, below the same uplifts. */
    public Descent within(int stage, Range part) {
        BuildContext buildContext = stages.get(stage).buildContext();
        return new Descent(
                buildContext,
                chain.subList(0, buildContext.depth()),
                part,
                stages.get(stage).findings().rules(),
                needs);
    }

    /** The level's key for the probe that a unit's key stands for. */
    public static ProbeKey probeOf(String key) {
        return ProbeKey.parse(Key.parse(key).probe());
    }

    public List<Unit> wanted(Situation situation) {
        return active.stream()
                .flatMap(stage -> stage.wanted(situation).stream())
                .toList();
    }

    public boolean stillWants(String text) {
        Key key = Key.parse(text);
        return open(key).filter(stage -> stage.stillWants(key)).isPresent();
    }

    public List<Tree> treesToKeep() {
        return Stream.concat(inherited.stream(), active.stream().flatMap(stage -> stage.treesToKeep().stream()))
                .toList();
    }

    public List<Lookup> lookups() {
        if (end != null || !active.isEmpty()) {
            return active.stream().flatMap(stage -> stage.lookups().stream()).toList();
        }
        int depth = chain.size() - 1;
        Checkout culprit = search.findings()
                .history()
                .range()
                .bad()
                .at(chain.get(depth).commit().id());
        return List.of(new Lookup(
                UPLIFT + depth, sources -> UpliftReader.read(nesting, depth, culprit, firstParent, sources)));
    }

    public void observe(Observation observation) {
        Key key = Key.parse(observation.key());
        open(key).ifPresent(stage -> {
            inherited = List.of();
            stage.observe(key, observation);
            advance();
        });
    }

    public void learn(String text, String answer) {
        if (text.startsWith(UPLIFT)) {
            descend(Json.read(answer, Uplift.class));
            return;
        }
        Key key = Key.parse(text);
        open(key).ifPresent(stage -> {
            stage.learn(key, Json.read(answer, BuildStep.class));
            advance();
        });
    }

    /** What follows rests on a stage's answer, so a late result must not change it. */
    private Optional<Stage> open(Key key) {
        return Optional.of(stages.get(key.stage()))
                .filter(stage -> active.contains(stage) && stage.answer().isEmpty());
    }

    private void advance() {
        Optional<Stage> found = active.stream()
                .filter(stage -> stage.findings().culprit().isPresent() && canBlame(stage))
                .findFirst();
        if (found.isEmpty() && active.stream().anyMatch(stage -> stage.answer().isEmpty())) {
            return;
        }
        inherited = treesToKeep();
        Stage first = active.get(0);
        boolean alike = active.stream().anyMatch(stage -> stage.leg().alike());
        Recipe guilty = found.map(stage -> stage.buildContext().favourite()).orElse(null);
        switch (first.purpose()) {
            case SEARCH -> afterSearch();
            case ENDS, SWAP -> afterChecks(found);
            case CONTROL -> {
                if (guilty == null) {
                    finish(
                            !alike
                                    ? End.INSEPARABLE
                                    : upliftExplainsSuspect() ? End.DEPENDENCY_INNOCENT : End.DEPENDENCY_UNPROVEN);
                } else {
                    blame(guilty);
                }
            }
        }
    }

    /** Versions often must move together, so a parent that fails with one new value proves nothing. An uplift that the old value mends does. */
    private boolean canBlame(Stage stage) {
        PinCheck check = checks.get(stage);
        return check == null || check.below() != null || check.underUplift();
    }

    private void afterChecks(Optional<Stage> guilty) {
        if (guilty.isPresent()) {
            PinCheck check = Objects.requireNonNull(checks.get(guilty.get()));
            follow(check, guilty.get().buildContext().favourite());
            return;
        }
        List<Uplift> uncleared = Objects.requireNonNull(
                        chain.get(chain.size() - 1).uplift())
                .each()
                .stream()
                .filter(pin -> !isCleared(pin))
                .toList();
        checks.values().stream()
                .filter(check -> check.below() != null && uncleared.contains(check.pin()))
                .findFirst()
                .ifPresentOrElse(
                        check -> search(Objects.requireNonNull(check.below()), null),
                        () -> finish(uncleared.isEmpty() ? End.DEPENDENCY_INNOCENT : End.BOTTOM));
    }

    private void follow(PinCheck check, @Nullable Recipe favourite) {
        note(check.pin());
        BuildContext below = check.below();
        if (below == null) {
            finish(End.PIN_CHANGE);
        } else {
            search(below, favourite);
        }
    }

    private boolean isCleared(Uplift pin) {
        List<Stage> its = active.stream()
                .filter(stage -> Objects.requireNonNull(checks.get(stage)).pin().equals(pin))
                .toList();
        return its.stream().anyMatch(stage -> stage.leg().alike())
                && its.stream()
                        .noneMatch(stage -> stage.findings().culprit().isPresent() || contradictsLevelAbove(stage));
    }

    /** The uplift with its new pin was bad a moment ago, and its parent with the old one good. Anything else is noise. */
    private boolean contradictsLevelAbove(Stage ends) {
        Answer.Reason reason = ends.answer().orElseThrow().reason();
        return reason
                == (Objects.requireNonNull(checks.get(ends)).underUplift()
                        ? Answer.Reason.BAD_END_IS_GOOD
                        : Answer.Reason.GOOD_END_IS_BAD);
    }

    /** The uplift's own changes explain the suspect unless the two pins alone differ, or a cached patch may have made it bad. */
    private boolean upliftExplainsSuspect() {
        return Objects.requireNonNull(chain.get(chain.size() - 1).uplift())
                        .others()
                        .isEmpty()
                && search.buildContext().favourite() == null
                && search.recipeOf(suspect().id()).stream()
                        .flatMap(recipe -> recipe.changes().stream())
                        .allMatch(change -> change.patch() == null);
    }

    private void afterSearch() {
        LevelSnapshot findings = search.findings();
        rules = findings.rules();
        if (findings.culprit().isEmpty()) {
            boolean hidden = search.answer().orElseThrow().reason() == Answer.Reason.HIDDEN;
            finish(chain.isEmpty() || hidden ? End.OPEN : End.DEPENDENCY_UNPROVEN);
            return;
        }
        if (chain.isEmpty()) {
            blame(null);
            return;
        }
        Commit suspect = suspect();
        String parent = suspect.parents().get(0);
        List<Recipe> recipes = Stream.concat(suspect.parents().stream(), Stream.of(suspect.id()))
                .flatMap(commit -> search.recipeOf(commit).stream())
                .distinct()
                .toList();
        if (recipes.size() == 1
                && search.recipeOf(parent).isPresent()
                && search.recipeOf(suspect.id()).isPresent()) {
            blame(recipes.get(0));
        } else if (recipes.isEmpty()) {
            finish(End.INSEPARABLE);
        } else {
            Range pair = Range.pair(findings.history().range().bad(), parentOf(suspect), suspect);
            active = recipes.stream()
                    .map(recipe -> begin(
                            Purpose.CONTROL,
                            search.leg().name(),
                            search.buildContext().with(recipe, true),
                            pair))
                    .toList();
        }
    }

    private Commit parentOf(Commit commit) {
        String parent = commit.parents().get(0);
        return search.findings().history().commit(parent).orElse(new Commit(parent, List.of(), "", commit.date(), ""));
    }

    private Commit suspect() {
        LevelSnapshot findings = search.findings();
        return findings.culprit().flatMap(findings.history()::commit).orElseThrow();
    }

    private void blame(@Nullable Recipe outer) {
        chain.add(new Link(search.leg().repo(), suspect(), outer, null));
        active = List.of();
        Uplift.Inside inside = search.buildContext().inside();
        if (chain.size() > nesting.pins().size() || (inside != null && inside.side() != null)) {
            finish(End.BOTTOM);
        }
    }

    private void note(Uplift uplift) {
        Link last = chain.get(chain.size() - 1);
        chain.set(chain.size() - 1, new Link(last.repo(), last.commit(), last.outer(), uplift));
    }

    private void descend(Uplift uplift) {
        note(uplift);
        if (uplift.others().isEmpty() && uplift.inside() == null && uplift.move() != Uplift.Move.VERSION) {
            finish(End.BOTTOM);
            return;
        }
        Link last = chain.get(chain.size() - 1);
        // An uplift that builds is bad by its test. Builds that fail below it are of code that never met.
        if (search.findings().probes().stream()
                .anyMatch(probe -> probe.commit().equals(last.commit().id())
                        && probe.reading().board() != null)) {
            rules = rules.withBuildFailure(Rules.Policy.UNTESTABLE);
        }
        Uplift.Inside inside = uplift.inside();
        if (inside != null && inside.parent().equals(inside.uplift())) {
            search(search.buildContext().below(last.outer(), inside, UpliftErrors.NONE), inside.uplift());
            return;
        }
        checks.clear();
        uplift.each().forEach(pin -> check(pin, last));
        active = List.copyOf(checks.keySet());
        if (active.isEmpty()) {
            finish(uplift.others().isEmpty() ? End.PIN_CHANGE : End.BOTTOM);
        }
    }

    /** A comparison is the search of a range of one commit, so it is as sure under noise as any search. */
    private void check(Uplift pin, Link uplift) {
        Uplift.Inside inside = pin.inside();
        Uplift.Swap swap = pin.swap();
        Commit commit = uplift.commit();
        if (inside != null) {
            BuildContext below = search.buildContext()
                    .below(
                            uplift.outer(),
                            inside,
                            rules.onBuildFailure() == Rules.Policy.BAD
                                    ? search.errorsOf(commit.id())
                                    : UpliftErrors.NONE);
            Range range = inside.range();
            Range pair = Range.pair(
                    range.bad(),
                    range.good(),
                    range.commits().get(range.commits().size() - 1));
            for (Recipe recipe : List.of(inside.parent(), inside.uplift())) {
                checks.put(
                        begin(Purpose.ENDS, Pin.nameOf(range.bad().repo()), below.with(recipe, true), pair),
                        new PinCheck(pin, recipe.isUplift(), below));
            }
        } else if (swap != null) {
            BuildContext same = search.buildContext().with(uplift.outer(), uplift.outer() != null);
            Checkout sibling = search.findings().history().range().bad();
            BiFunction<String, String, Commit> made =
                    (id, what) -> new Commit(id, List.of(), "", commit.date(), what + " " + swap.name());
            checks.put(
                    begin(
                            Purpose.SWAP,
                            swap.name(),
                            same,
                            Range.pair(
                                    sibling,
                                    parentOf(commit),
                                    made.apply(swap.parentWithNew(), "The uplift's parent with the new"))),
                    new PinCheck(pin, false, null));
            checks.put(
                    begin(
                            Purpose.SWAP,
                            swap.name(),
                            same,
                            Range.pair(sibling, made.apply(swap.upliftWithOld(), "The uplift with the old"), commit)),
                    new PinCheck(pin, true, null));
        }
    }

    /** Where a failed build is the very regression, it is the uplift's code that must fail, and no patch may mend it. */
    private void search(BuildContext buildContext, @Nullable Recipe favourite) {
        Uplift.Inside inside = Objects.requireNonNull(buildContext.inside());
        search = begin(
                Purpose.SEARCH,
                Pin.nameOf(inside.range().bad().repo()),
                rules.onBuildFailure() == Rules.Policy.BAD
                        ? buildContext.with(
                                inside.uplift(), !buildContext.upliftErrors().known())
                        : buildContext.with(favourite, false),
                inside.range());
        active = List.of(search);
    }

    private Stage begin(Purpose purpose, String name, BuildContext buildContext, Range range) {
        var stage = new Stage(stages.size(), purpose, name, buildContext, range, rules, needs);
        stages.add(stage);
        return stage;
    }

    private void finish(End how) {
        end = how;
        active = List.of();
    }

    public boolean ended() {
        return end != null;
    }

    public DescentSnapshot snapshot() {
        return new DescentSnapshot(nesting, stages.stream().map(Stage::leg).toList(), List.copyOf(chain), end);
    }
}
