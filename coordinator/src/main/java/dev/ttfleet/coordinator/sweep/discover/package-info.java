/** Learns a sweep's kernels, their headers and their live sites from its first runs. */
@NullMarked
package dev.ttfleet.coordinator.sweep.discover;

import org.jspecify.annotations.NullMarked;
