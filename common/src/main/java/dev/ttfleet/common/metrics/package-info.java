/** Prometheus text from Micrometer, for the coordinator and the agent alike. */
@NullMarked
package dev.ttfleet.common.metrics;

import org.jspecify.annotations.NullMarked;
