/** What the coordinator shows to Prometheus: counts of the engine's events, and a census at each scrape. */
@NullMarked
package dev.ttfleet.coordinator.metrics;

import org.jspecify.annotations.NullMarked;
