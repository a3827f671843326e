/** Turns a job file into a checked, frozen order. Every error points at a file, a line and a key. */
@NullMarked
package dev.ttfleet.coordinator.job.spec;

import org.jspecify.annotations.NullMarked;
