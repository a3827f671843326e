package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Sources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all the builds of one stage stand on.
 *
 * @param tree the job's, at any commit
 * @param held the recipes of the repositories above the one that holds the moved pin, outermost first
 * @param inside null while the job's own repository is searched
 * @param favourite the outer code to try first
 * @param fixed whether no other outer code is tried
 * @param upliftErrors known if the uplift does not build, and changes more than the pin
 */
record BuildContext(
        Nesting nesting,
        Tree tree,
        Trial trial,
        List<Recipe> held,
        Uplift.@Nullable Inside inside,
        @Nullable Recipe favourite,
        boolean fixed,
        UpliftErrors upliftErrors) {
    /** Of the repository whose commits are tested. */
    int depth() {
        return inside == null ? 0 : held.size() + 1;
    }

    BuildContext with(@Nullable Recipe first, boolean only) {
        return new BuildContext(nesting, tree, trial, held, inside, first, only, upliftErrors);
    }

    /** One level down, with the code in which this level's culprit showed. */
    BuildContext below(@Nullable Recipe outer, Uplift.Inside next, UpliftErrors ofUplift) {
        return new BuildContext(
                nesting,
                tree,
                trial,
                Stream.concat(held.stream(), Stream.ofNullable(outer)).toList(),
                next,
                null,
                false,
                ofUplift);
    }

    Tree treeOf(PinCommits.Made root, @Nullable Repair repair, Sources sources) {
        Source source = tree.source().at(root.top(), root.below());
        Nesting.Overlay overlay = nesting.overlay();
        return new Tree(
                overlay == null
                        ? source
                        : source.overlaid(sources.rewrites()
                                .overlay(root.top(), overlay.from().commit(), overlay.paths())),
                tree.build(),
                repair);
    }
}
