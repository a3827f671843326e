package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes from level to level, as a {@link Planner} would. After a search finds its culprit:
 *
 * <ol>
 *   <li>if that moves the next pin and changes more, the two pins are compared under its code and under its parent's;
 *   <li>unless that clears the dependency, the dependency is searched;
 *   <li>if the commit found and its parent were built with different outer code, they are compared under each.
 * </ol>
 */
public final class Descent {
    private static final String UPLIFT = "uplift@";

    private final Nesting nesting;
    private final Needs needs;
    private final boolean firstParent;
    private final List<Stage> stages = new ArrayList<>();
    private final List<Link> chain = new ArrayList<>();
    private List<Stage> active = List.of();
    private Stage search;
    private Rules rules;

    /** The trees that the last stages built, kept because the next stages often test some of them. */
    private List<Tree> inherited = List.of();

    private @Nullable End end;

    public Descent(Nesting nesting, Range range, Rules rules, Tree tree, Trial trial, Needs needs) {
        this.nesting = nesting;
        this.rules = rules;
        this.needs = needs;
        this.firstParent = range.firstParent();
        search = new Stage(
                0,
                Purpose.SEARCH,
                new BuildContext(nesting, tree, trial, List.of(), null, null, false, UpliftErrors.NONE),
                range,
                rules,
                needs);
        stages.add(search);
        active = List.of(search);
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
                UPLIFT + depth, sources -> new UpliftReader(nesting, depth, sources).read(culprit, firstParent)));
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
                .filter(stage -> stage.findings().culprit().isPresent())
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
            case ENDS -> {
                if (guilty == null && alike && active.stream().noneMatch(Descent::contradictsLevelAbove)) {
                    finish(End.DEPENDENCY_INNOCENT);
                } else {
                    search(first.buildContext(), guilty);
                }
            }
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

    /** The uplift with its new pin was bad a moment ago, and its parent with the old one good. Anything else is noise. */
    private static boolean contradictsLevelAbove(Stage ends) {
        Answer.Reason reason = ends.answer().orElseThrow().reason();
        return Objects.requireNonNull(ends.buildContext().favourite()).isUplift()
                ? reason == Answer.Reason.BAD_END_IS_GOOD
                : reason == Answer.Reason.GOOD_END_IS_BAD;
    }

    /** The uplift's own changes explain the suspect unless the two pins alone differ, or a cached patch may have made it bad. */
    private boolean upliftExplainsSuspect() {
        return search.buildContext().favourite() == null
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
            Commit before =
                    findings.history().commit(parent).orElse(new Commit(parent, List.of(), "", suspect.date(), ""));
            compare(Purpose.CONTROL, search.buildContext(), before, suspect, recipes);
        }
    }

    private Commit suspect() {
        LevelSnapshot findings = search.findings();
        return findings.culprit().flatMap(findings.history()::commit).orElseThrow();
    }

    private void blame(@Nullable Recipe outer) {
        chain.add(new Link(search.leg().repo(), suspect(), outer, null));
        active = List.of();
        if (chain.size() > nesting.pins().size()) {
            finish(End.BOTTOM);
        }
    }

    private void descend(Uplift uplift) {
        Link last = chain.get(chain.size() - 1);
        chain.set(chain.size() - 1, new Link(last.repo(), last.commit(), last.outer(), uplift));
        Uplift.Inside inside = uplift.inside();
        if (inside == null) {
            finish(End.BOTTOM);
            return;
        }
        // An uplift that builds is bad by its test. Builds that fail below it are of code that never met.
        if (search.findings().probes().stream()
                .anyMatch(probe -> probe.commit().equals(last.commit().id())
                        && probe.reading().board() != null)) {
            rules = rules.withBuildFailure(Rules.Policy.UNTESTABLE);
        }
        boolean onlyMovesPin = inside.parent().equals(inside.uplift());
        UpliftErrors upliftErrors = rules.onBuildFailure() == Rules.Policy.BAD && !onlyMovesPin
                ? search.errorsOf(last.commit().id())
                : UpliftErrors.NONE;
        BuildContext buildContext = search.buildContext().below(last.outer(), inside, upliftErrors);
        if (onlyMovesPin) {
            search(buildContext, inside.uplift());
        } else {
            List<Commit> commits = inside.range().commits();
            compare(
                    Purpose.ENDS,
                    buildContext,
                    inside.range().good(),
                    commits.get(commits.size() - 1),
                    List.of(inside.parent(), inside.uplift()));
        }
    }

    /** Where a failed build is the very regression, it is the uplift's code that must fail, and no patch may mend it. */
    private void search(BuildContext buildContext, @Nullable Recipe favourite) {
        Uplift.Inside inside = Objects.requireNonNull(buildContext.inside());
        search = begin(
                Purpose.SEARCH,
                rules.onBuildFailure() == Rules.Policy.BAD
                        ? buildContext.with(
                                inside.uplift(), !buildContext.upliftErrors().known())
                        : buildContext.with(favourite, false),
                inside.range());
        active = List.of(search);
    }

    /** A comparison is the search of a range of one commit, so it is as sure under noise as any search. */
    private void compare(Purpose purpose, BuildContext buildContext, Commit good, Commit bad, List<Recipe> recipes) {
        var only = new Commit(bad.id(), List.of(good.id()), bad.author(), bad.date(), bad.subject());
        var pair = new Range(
                Objects.requireNonNull(buildContext.inside()).range().bad().at(bad.id()),
                good,
                List.of(),
                List.of(only),
                false,
                List.of());
        var begun = new ArrayList<Stage>();
        recipes.forEach(recipe -> begun.add(begin(purpose, buildContext.with(recipe, true), pair)));
        active = begun;
    }

    private Stage begin(Purpose purpose, BuildContext buildContext, Range range) {
        var stage = new Stage(stages.size(), purpose, buildContext, range, rules, needs);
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
