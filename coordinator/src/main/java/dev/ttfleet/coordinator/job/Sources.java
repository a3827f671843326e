package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Read access to source code. Calls may block for long, so they are made only at submission and in a {@link Lookup}.
 * They throw {@link SourceException}.
 */
public interface Sources {
    /** Brings the repository's mirror up to date and resolves a ref to a commit, which is then kept while a job names it. */
    Checkout freeze(String repo, String ref);

    /**
     * As {@link #freeze}, for the first of several refs. The mirror is brought up to date even for a commit that it
     * has, since the others are read from it, and a lost submodule spoils only that commit.
     */
    default Checkout freezeFirst(String repo, String ref) {
        return freeze(repo, ref);
    }

    /** As {@link #freeze}, in the repository of a checkout that was just frozen. */
    Checkout freeze(Checkout sibling, String ref);

    /**
     * A file as a host's checkout has it, through submodules and through symlinks that stay inside the tree.
     *
     * @return empty if there is no such file
     */
    Optional<byte[]> read(Source source, String path);

    /** As {@link #read} for each, in the same order. A tree on the hosts is asked for them all at once. */
    default List<Optional<byte[]>> readAll(Source source, List<String> paths) {
        return paths.stream().map(path -> read(source, path)).toList();
    }

    /** The paths of a commit's files that match a {@link dev.ttfleet.common.text.PathGlob}, sorted; not its submodules'. */
    List<String> files(Checkout checkout, String glob);

    /** The commits that {@code tip} reaches and none of {@code excluded} does, parents before children. */
    List<Commit> history(Checkout tip, List<String> excluded, boolean firstParent);

    Commit commit(Checkout checkout);

    /** The best common ancestors of a checkout and another commit of its repository. */
    List<String> mergeBases(Checkout checkout, String other);

    /** The paths that differ between a checkout and another commit of its repository. A submodule is one path. */
    default List<String> changes(Checkout checkout, String other) {
        throw new SourceException("these sources have no history");
    }

    record Commit(String id, List<String> parents, String author, Instant date, String subject) {}

    /** Gets the Git LFS files of a commit and of its submodules, if there are any. */
    default void fetchLfs(Checkout checkout) {}

    /** Deletes the commits and mirrors that these ids do not lead to, unless they were used within {@code grace}. */
    default void keepOnly(Set<String> ids, Duration grace) {}

    default Rewrites rewrites() {
        throw new SourceException("these sources can only be read");
    }

    default Carryover carryover() {
        return Carryover.NONE;
    }

    default Patches patches() {
        return Patches.NONE;
    }
}
