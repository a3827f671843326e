/** Tells a URL of the operator's when a job ends or a board is quarantined. */
@NullMarked
package dev.ttfleet.coordinator.webhook;

import org.jspecify.annotations.NullMarked;
