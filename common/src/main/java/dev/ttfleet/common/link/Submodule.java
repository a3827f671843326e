package dev.ttfleet.common.link;

import dev.ttfleet.common.work.Checkout;

/**
 * A submodule of a commit, which the coordinator has mirrored.
 *
 * @param name its name in {@code .gitmodules}
 * @param path relative to the checkout that holds it
 */
public record Submodule(String name, String path, Checkout checkout) {}
