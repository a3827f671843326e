/**
 * Finds the places in unedited kernels where a delay can go, and makes the edits that put one there. It does no I/O:
 * {@link dev.ttfleet.coordinator.sweep.sites.SiteFinder} is given its files, and {@link
 * dev.ttfleet.coordinator.sweep.sites.Hooks} needs none.
 */
@NullMarked
package dev.ttfleet.coordinator.sweep.sites;

import org.jspecify.annotations.NullMarked;
