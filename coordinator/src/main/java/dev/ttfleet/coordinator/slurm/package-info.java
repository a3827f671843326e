/** Borrows hosts from Slurm while jobs wait for boards. */
@NullMarked
package dev.ttfleet.coordinator.slurm;

import org.jspecify.annotations.NullMarked;
