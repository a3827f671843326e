/** Reads a job file's sweep section, and the options of follow-ups. */
@NullMarked
package dev.ttfleet.coordinator.sweep.spec;

import org.jspecify.annotations.NullMarked;
