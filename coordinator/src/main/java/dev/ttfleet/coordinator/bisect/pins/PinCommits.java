package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Dependency;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes the commits that a build needs, from the innermost repository outwards, so that each pin names exactly what lies
 * below it. Throws {@link SourceException} on a conflict.
 */
final class PinCommits {
    /**
     * A commit whose pins are all settled.
     *
     * @param below the dependencies that its build clones, outermost first
     */
    record Made(Checkout top, List<Dependency> below, boolean reverted) {}

    private final Nesting nesting;
    private final Sources sources;

    PinCommits(Nesting nesting, Sources sources) {
        this.nesting = nesting;
        this.sources = sources;
    }

    /** A commit with the dependencies that it pins itself. */
    Made settle(int depth, Checkout commit) {
        Checkout code = reverted(depth, commit);
        return settle(depth, code, !code.equals(commit));
    }

    private Made settle(int depth, Checkout code, boolean reverted) {
        Optional<Checkout> pinned =
                depth < nesting.pins().size() && !nesting.pins().get(depth).isVersion()
                        ? nesting.pins().get(depth).resolve(code, sources)
                        : Optional.empty();
        return pinned.map(inner -> around(depth, code, reverted, settle(depth + 1, inner)))
                .orElse(new Made(code, List.of(), reverted));
    }

    /** A recipe's code, pinned to what was made one level down. */
    Made around(int depth, Recipe recipe, Made inner) {
        Checkout base = reverted(depth, recipe.base());
        return around(depth, changed(base, recipe), !base.equals(recipe.base()), inner);
    }

    /** A recipe's code with its own dependencies, and with one of the pins beside them set to a commit. */
    Made beside(int depth, Recipe recipe, Pin side, Checkout commit) {
        Checkout base = reverted(depth, recipe.base());
        Made own = settle(depth, changed(base, recipe), !base.equals(recipe.base()));
        var below = new ArrayList<>(own.below());
        if (side.file() != null) {
            below.add(new Dependency(commit, (depth == 0 ? "" : nesting.pathOf(depth) + "/") + side.path()));
        }
        return new Made(side.point(own.top(), commit.commit(), sources), below, own.reverted());
    }

    private Checkout changed(Checkout base, Recipe recipe) {
        Checkout code = base;
        for (Change change : recipe.changes()) {
            code = change.applyTo(code, sources)
                    .orElseThrow(() -> new SourceException(change.label() + " does not apply"));
        }
        return code;
    }

    private Made around(int depth, Checkout code, boolean reverted, Made inner) {
        Pin pin = nesting.pins().get(depth);
        var below = new ArrayList<>(inner.below());
        if (pin.file() != null) {
            below.add(0, new Dependency(inner.top(), nesting.pathOf(depth + 1)));
        }
        return new Made(pin.point(code, inner.top().commit(), sources), below, reverted || inner.reverted());
    }

    /** Wraps what was made in the recipes of the repositories above it, which are given outermost first. */
    Made within(List<Recipe> held, Made inner) {
        Made made = inner;
        for (int depth = held.size() - 1; depth >= 0; depth--) {
            made = around(depth, held.get(depth), made);
        }
        return made;
    }

    /** Without the job's known regression, if this commit has it. */
    Checkout reverted(int depth, Checkout commit) {
        Nesting.Located revert = nesting.revert();
        if (revert == null || revert.depth() != depth) {
            return commit;
        }
        String id = revert.checkout().commit();
        if (sources.rewrites().known(commit, id).isEmpty()
                || !sources.mergeBases(commit, id).contains(id)) {
            return commit;
        }
        return sources.rewrites()
                .pick(commit, id, sources.commit(commit.at(id)).parents().get(0), List.of())
                .orElseThrow(() -> new SourceException("the revert of " + CommitGraph.shorten(id) + " conflicts with "
                        + Pin.nameOf(commit.repo()) + " " + CommitGraph.shorten(commit.commit())));
    }
}
