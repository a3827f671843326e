/** Finds the sites of a kernel, and writes their hooks. */
@NullMarked
package dev.ttfleet.coordinator.sweep.inject.source;

import org.jspecify.annotations.NullMarked;
