/**
 * Follows a job to its end: shows its progress, keeps its report files fresh, and rides out the coordinator's restarts.
 * Every command that waits for a job does so through {@link dev.ttfleet.cli.watch.Watch}.
 */
@NullMarked
package dev.ttfleet.cli.watch;

import org.jspecify.annotations.NullMarked;
