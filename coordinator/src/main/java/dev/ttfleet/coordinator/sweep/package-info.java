/** The sweep as a kind of job: reads its section of a job file, and plans its follow-ups. */
@NullMarked
package dev.ttfleet.coordinator.sweep;

import org.jspecify.annotations.NullMarked;
