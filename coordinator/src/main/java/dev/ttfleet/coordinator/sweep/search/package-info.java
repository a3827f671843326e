/**
 * Decides which points run next, and which hits are findings.
 *
 * <p>A {@code Grid} is one version of the source on one architecture. Its {@code Lane}s hold each point's first
 * measurement. A point that looks unlike its board's baseline ({@code Bench}) becomes a {@code Case}, which {@code
 * Check}s on fresh runs turn into a {@code Finding} or drop. A {@code Panel} weighs the checks of several boards together.
 */
@NullMarked
package dev.ttfleet.coordinator.sweep.search;

import org.jspecify.annotations.NullMarked;
