/** What a sweep is to try, frozen at submission: its delays, their names, and the edits that make them. */
@NullMarked
package dev.ttfleet.coordinator.sweep.plan;

import org.jspecify.annotations.NullMarked;
