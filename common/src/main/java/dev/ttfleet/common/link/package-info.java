/**
 * The messages between an agent and the coordinator.
 *
 * <p>An agent pulls with one repeatable call, {@link dev.ttfleet.common.link.SyncRequest}. Any message may be lost,
 * repeated or late: each request carries the agent's whole state, and each reply all that is still to be done.
 */
@NullMarked
package dev.ttfleet.common.link;

import org.jspecify.annotations.NullMarked;
