package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Checkout;
import java.util.List;
import java.util.Optional;

/**
 * Makes commits in the coordinator's mirrors, never in a user's repository. The same change to the same commit always
 * makes the same commit, so builds of it are shared; a change that changes nothing makes none. Calls block, as those of
 * {@link Sources} do.
 */
public interface Rewrites {
    /** Resolves a ref in a checkout's repository without asking its remote. */
    Optional<Checkout> known(Checkout sibling, String ref);

    Optional<Checkout> submodule(Checkout checkout, String path);

    /** The paths that differ between two commits. */
    List<String> changedFiles(Checkout from, String to);

    /** Equal for commits with the same files. */
    String contentId(Checkout checkout);

    /** Replaces the content of a file that exists. */
    Checkout write(Checkout base, String path, byte[] content);

    /** Points a submodule at a commit. */
    Checkout link(Checkout base, String path, String commit);

    /**
     * Makes the change that leads from one commit to another. Empty on a conflict.
     *
     * @param paths the files to take it for; empty for all
     */
    Optional<Checkout> pick(Checkout base, String from, String to, List<String> paths);

    /** Empty on a conflict. */
    Optional<Checkout> apply(Checkout base, String diff);

    /** Lays files or folders over a commit, as another has them. Throws {@link SourceException} if that one lacks any. */
    Checkout overlay(Checkout base, String from, List<String> paths);
}
