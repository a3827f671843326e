package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.coordinator.bisect.pins.PinCommits.Made;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses how to build a dependency's commit next, and makes that tree. */
final class NextBuild {
    /** A recipe that applies, and that makes something not yet built. */
    private record Option(BuildStrategy rung, Recipe recipe, Made holder, String content) {}

    private final BuildContext buildContext;
    private final Uplift.Inside inside;
    private final String commit;
    private final StageKnowledge known;
    private final Sources sources;
    private final PinCommits composer;
    private final Made inner;
    private final List<Failure> builds;

    private NextBuild(
            BuildContext buildContext, Uplift.Inside inside, Checkout commit, StageKnowledge known, Sources sources) {
        this.buildContext = buildContext;
        this.inside = inside;
        this.commit = commit.commit();
        this.known = known;
        this.sources = sources;
        this.composer = new PinCommits(buildContext.nesting(), sources);
        this.inner = inside.side() == null
                ? composer.settle(buildContext.depth(), commit)
                : new Made(commit, List.of(), false);
        this.builds = known.failures().stream()
                .filter(failure -> failure.step().repair() == null)
                .toList();
    }

    static BuildStep next(BuildContext buildContext, Checkout commit, StageKnowledge known, Sources sources) {
        try {
            Uplift.Inside inside = buildContext.inside();
            if (inside != null) {
                return new NextBuild(buildContext, inside, commit, known, sources).next();
            }
            Made made = new PinCommits(buildContext.nesting(), sources).settle(0, commit);
            return new BuildStep(
                    buildContext.treeOf(made, null, sources), BuildStrategy.AS_IS, null, "", made.reverted(), null);
        } catch (SourceException e) {
            return BuildStep.giveUp(String.valueOf(e.getMessage()));
        }
    }

    private BuildStep next() {
        if (buildContext.fixed()) {
            return step(make(BuildStrategy.HELD_FIXED, Objects.requireNonNull(buildContext.favourite())), null);
        }
        for (Recipe base : bases(Objects.requireNonNullElse(
                buildContext.favourite(), known.neighbours().get(0).plain()))) {
            if (failureOf(base).isEmpty()) {
                return step(make(base.isUplift() ? BuildStrategy.UPLIFT : BuildStrategy.PARENT, base), null);
            }
        }
        if (buildContext.upliftErrors().known()) {
            return giveUp("with other errors than the uplift's");
        }
        if (builds.stream().allMatch(build -> build.errors().isEmpty())) {
            return giveUp("with no error to mend");
        }
        long left = buildContext.nesting().maxRepairs()
                - builds.stream()
                        .filter(build -> !build.recipe().changes().isEmpty())
                        .count();
        if (left <= 0) {
            return giveUp("and max_repairs (" + buildContext.nesting().maxRepairs() + ") is reached");
        }
        List<PatchView> patches = sources.patches().list();
        Optional<Option> found = patched(patches, left);
        // The patch that this commit's own fixer has just made saves nothing.
        if (found.filter(option -> option.rung() == BuildStrategy.FIXER).isEmpty()) {
            sources.patches()
                    .consulted(found.filter(option -> option.rung() != BuildStrategy.UPLIFT_CHANGES)
                            .isPresent());
        }
        return found.map(option -> step(option, null)).orElseGet(() -> fixer(patches));
    }

    /** Guesses must leave builds over for the patches that were meant for this, and for the fixer. */
    private Optional<Option> patched(List<PatchView> patches, long left) {
        Optional<Option> own = patches.stream()
                .filter(patch -> patch.commit() != null && commit.startsWith(patch.commit()))
                .flatMap(patch -> onBase(rungOf(patch, BuildStrategy.COMMIT_PATCH), patch).stream())
                .findFirst();
        if (own.isPresent()) {
            return own;
        }
        Optional<Option> sameError = builds.stream()
                .flatMap(build -> patches.stream()
                        .filter(patch -> build.signature().equals(patch.signature()))
                        .flatMap(patch -> option(
                                rungOf(patch, BuildStrategy.ERROR_PATCH),
                                build.recipe().with(List.of(Change.of(patch))))
                                .stream()))
                .findFirst();
        List<Option> byHand = patches.stream()
                .filter(patch -> patch.signature() == null)
                .flatMap(patch -> onBase(BuildStrategy.HAND_PATCH, patch).stream())
                .limit(left)
                .toList();
        boolean mayGuess = left
                > byHand.size()
                        + (sameError.isPresent() || buildContext.nesting().fixer() != null ? 1 : 0);
        return (mayGuess ? neighbours(patches) : Optional.<Option>empty())
                .or(() -> sameError)
                .or(() -> mayGuess ? upliftsOwn() : Optional.empty())
                .or(() -> byHand.stream().findFirst());
    }

    private BuildStrategy rungOf(PatchView patch, BuildStrategy otherwise) {
        if (patch.origin() == PatchView.Origin.HAND) {
            return BuildStrategy.HAND_PATCH;
        }
        return known.failures().stream().anyMatch(call -> call.attempt().equals(patch.by()))
                ? BuildStrategy.FIXER
                : otherwise;
    }

    /** Tries the patches of the nearest commit that needed any, and then the cached patch of the nearest commit. */
    private Optional<Option> neighbours(List<PatchView> patches) {
        Stream<Recipe> cached = patches.stream()
                .filter(patch -> distanceTo(patch) < Integer.MAX_VALUE)
                .min(Comparator.comparingInt(this::distanceTo))
                .map(patch -> home().with(List.of(Change.of(patch))))
                .stream();
        return guess(
                BuildStrategy.NEIGHBOUR_PATCH,
                Stream.concat(
                        known.neighbours().stream()
                                .filter(it -> !it.changes().isEmpty())
                                .limit(1),
                        cached));
    }

    private int distanceTo(PatchView patch) {
        int index = patch.commit() == null ? -1 : inside.indexOf(patch.commit());
        return index < 0 ? Integer.MAX_VALUE : Math.abs(index - inside.indexOf(commit));
    }

    private Optional<Option> upliftsOwn() {
        String errors =
                builds.stream().flatMap(build -> build.errors().stream()).collect(Collectors.joining("\n"));
        Recipe base = inside.reference().equals(inside.uplift().base()) ? inside.parent() : home();
        return guess(
                BuildStrategy.UPLIFT_CHANGES,
                RepairCandidates.of(inside, commit, errors).stream().map(base::with));
    }

    private Optional<Option> guess(BuildStrategy rung, Stream<Recipe> recipes) {
        Set<String> symptom = StageKnowledge.symptom(builds);
        return recipes.filter(recipe -> !known.futile().contains(new StageKnowledge.Futile(symptom, recipe)))
                .flatMap(recipe -> option(rung, recipe).stream())
                .findFirst();
    }

    private BuildStep fixer(List<PatchView> patches) {
        Nesting.Fixer fixer = buildContext.nesting().fixer();
        if (fixer == null) {
            return giveUp("no patch mends it, and the job has no fixer");
        }
        Failure front = bases(home()).stream()
                .flatMap(base -> failureOf(base).stream())
                .filter(it -> !it.errors().isEmpty())
                .findFirst()
                .map(this::furthest)
                .orElse(null);
        if (front == null) {
            return giveUp("with no error to mend");
        }
        String signature = front.signature();
        long newest = patches.stream()
                .filter(patch -> signature.equals(patch.signature()))
                .mapToLong(PatchView::id)
                .max()
                .orElse(0);
        String spent = known.spent().get(new StageKnowledge.Call(signature, newest));
        if (spent != null) {
            return giveUp("and " + spent);
        }
        if (known.failures().stream()
                .anyMatch(call -> call.fix().isPresent()
                        && Objects.requireNonNull(call.step().repair())
                                .signature()
                                .equals(signature))) {
            return giveUp("even after its own call of the fixer");
        }
        int depth = buildContext.depth() - 1;
        Pin pin = Objects.requireNonNullElse(
                inside.side(), buildContext.nesting().pins().get(depth));
        Option start = make(BuildStrategy.FIXER, front.recipe());
        var site = new Repair.Site(
                buildContext.nesting().pathOf(depth),
                pin.path(),
                commit,
                pin.file(),
                pin.valueAt(start.holder().top(), sources).orElse(""));
        return step(
                start,
                new Repair(
                        fixer.command(),
                        buildContext.trial().setup(),
                        fixer.timeout(),
                        site,
                        inside.reference(),
                        signature,
                        newest));
    }

    /** Goes on from a build for as long as a patch for its very errors took those away and left others. */
    private Failure furthest(Failure from) {
        for (Failure next : builds) {
            List<Change> changes = next.recipe().changes();
            if (!changes.isEmpty()
                    && !next.errors().isEmpty()
                    && !next.signature().equals(from.signature())) {
                Change last = changes.get(changes.size() - 1);
                if (from.signature().equals(last.signature())
                        && next.recipe().equals(from.recipe().with(List.of(last)))) {
                    return furthest(next);
                }
            }
        }
        return from;
    }

    /** The base that patches are made for. The parent has none of the uplift's own code, which may be the regression. */
    private Recipe home() {
        return Objects.requireNonNullElse(buildContext.favourite(), inside.parent());
    }

    private List<Recipe> bases(Recipe first) {
        return Stream.of(first, inside.parent(), inside.uplift()).distinct().toList();
    }

    private Optional<Failure> failureOf(Recipe recipe) {
        return builds.stream().filter(build -> build.recipe().equals(recipe)).findFirst();
    }

    /** On the first base that it applies to, unless it has had its build. */
    private Optional<Option> onBase(BuildStrategy rung, PatchView patch) {
        Change change = Change.of(patch);
        return builds.stream().anyMatch(build -> build.recipe().changes().contains(change))
                ? Optional.empty()
                : bases(home()).stream()
                        .flatMap(base -> failureOf(base).stream())
                        .flatMap(build -> option(rung, furthest(build).recipe().with(List.of(change))).stream())
                        .findFirst();
    }

    private Optional<Option> option(BuildStrategy rung, Recipe recipe) {
        try {
            return failureOf(recipe).isPresent()
                    ? Optional.empty()
                    : Optional.of(make(rung, recipe))
                            .filter(option -> builds.stream()
                                    .noneMatch(build -> build.step().content().equals(option.content())));
        } catch (SourceException conflict) {
            return Optional.empty();
        }
    }

    private Option make(BuildStrategy rung, Recipe recipe) {
        Pin side = inside.side();
        int depth = buildContext.depth() - 1;
        Made holder = side == null
                ? composer.around(depth, recipe, inner)
                : composer.beside(depth, recipe, side, inner.top());
        return new Option(rung, recipe, holder, sources.rewrites().contentId(holder.top()));
    }

    private BuildStep step(Option option, @Nullable Repair repair) {
        Made root = composer.within(buildContext.held(), option.holder());
        return new BuildStep(
                buildContext.treeOf(root, repair, sources),
                option.rung(),
                option.recipe(),
                option.content(),
                root.reverted(),
                null);
    }

    private BuildStep giveUp(String why) {
        return BuildStep.giveUp("it failed " + Nouns.count(builds.size(), "build") + ", " + why + "; at first "
                + builds.get(0).result().reason());
    }
}
