/** Sweeps each test of a suite by itself: short looks at all of them first, and then a sweep of each site at which one failed. */
@NullMarked
package dev.ttfleet.coordinator.sweep.suite;

import org.jspecify.annotations.NullMarked;
