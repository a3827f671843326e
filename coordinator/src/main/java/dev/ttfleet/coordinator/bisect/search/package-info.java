/**
 * The search for the first bad commit of one range: plain, flaky or by a calibrated metric. Commits are the numbered
 * nodes of a graph here, so nothing in it knows of repositories, builds or units.
 */
@NullMarked
package dev.ttfleet.coordinator.bisect.search;

import org.jspecify.annotations.NullMarked;
