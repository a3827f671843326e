/** Counts of runs and failures, and what they prove. */
@NullMarked
package dev.ttfleet.coordinator.sweep.odds;

import org.jspecify.annotations.NullMarked;
