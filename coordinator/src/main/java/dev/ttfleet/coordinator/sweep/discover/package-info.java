/** Learns a sweep's actors from a first run, when its job file names none. */
@NullMarked
package dev.ttfleet.coordinator.sweep.discover;

import org.jspecify.annotations.NullMarked;
