/** Hooks that the user placed, which are driven through their #define lines. */
@NullMarked
package dev.ttfleet.coordinator.sweep.inject.manual;

import org.jspecify.annotations.NullMarked;
