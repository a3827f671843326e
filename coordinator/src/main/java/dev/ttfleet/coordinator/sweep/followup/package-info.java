/** What goes on from a sweep: replay, minimize, escalate and export. */
@NullMarked
package dev.ttfleet.coordinator.sweep.followup;

import org.jspecify.annotations.NullMarked;
