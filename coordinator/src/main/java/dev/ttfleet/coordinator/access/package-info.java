/** Who may come in: tokens and their roles, the coordinator's CA, and its HTTPS certificate. */
@NullMarked
package dev.ttfleet.coordinator.access;

import org.jspecify.annotations.NullMarked;
