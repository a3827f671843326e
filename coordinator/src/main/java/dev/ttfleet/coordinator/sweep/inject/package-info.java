/** Turns delays into edits of the source. */
@NullMarked
package dev.ttfleet.coordinator.sweep.inject;

import org.jspecify.annotations.NullMarked;
