/**
 * Follows a culprit that moves a version pin into the dependency, and gets that dependency's commits to build. Classes that
 * are given a {@code Sources} run inside lookups; the others are the planner's state.
 */
@NullMarked
package dev.ttfleet.coordinator.bisect.pins;

import org.jspecify.annotations.NullMarked;
