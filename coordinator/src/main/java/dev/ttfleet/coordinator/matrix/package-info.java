/**
 * Runs a command over every combination of some axes, to test it, to compare two sides, and to see whether its output is
 * always the same.
 */
@NullMarked
package dev.ttfleet.coordinator.matrix;

import org.jspecify.annotations.NullMarked;
