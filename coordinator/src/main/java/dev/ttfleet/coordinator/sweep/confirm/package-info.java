/** Confirms or drops each hit, with fresh runs against the baseline of one board. */
@NullMarked
package dev.ttfleet.coordinator.sweep.confirm;

import org.jspecify.annotations.NullMarked;
