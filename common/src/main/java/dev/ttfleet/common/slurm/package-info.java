/** Slurm's commands, as a guest and the coordinator call them. */
@NullMarked
package dev.ttfleet.common.slurm;

import org.jspecify.annotations.NullMarked;
