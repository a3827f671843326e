/** The work that is repeated beside the engine: writing report files, deleting what is old, and sending notices. */
@NullMarked
package dev.ttfleet.coordinator.upkeep;

import org.jspecify.annotations.NullMarked;
