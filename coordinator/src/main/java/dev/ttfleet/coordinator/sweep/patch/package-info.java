/** Unified diffs to edits and back. */
@NullMarked
package dev.ttfleet.coordinator.sweep.patch;

import org.jspecify.annotations.NullMarked;
