package dev.ttfleet.common.work;

/**
 * A repository that a build clones by itself, at a commit that the tree pins. The build's git is sent to the host's
 * mirror for it.
 *
 * @param checkout its {@code repo} is spelled as the build spells it
 * @param path where the build puts it, relative to the tree's root
 */
public record Dependency(Checkout checkout, String path) {}
