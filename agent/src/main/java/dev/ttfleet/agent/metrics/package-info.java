/** The agent's own {@code /metrics}, which answers while the coordinator is away. */
@NullMarked
package dev.ttfleet.agent.metrics;

import org.jspecify.annotations.NullMarked;
