/**
 * The agent's state machine and its journal. {@link dev.ttfleet.agent.host.HostState} decides and does no I/O; {@link
 * dev.ttfleet.agent.host.HostLoop} gives it a thread, a clock, a disk and workers.
 */
@NullMarked
package dev.ttfleet.agent.host;

import org.jspecify.annotations.NullMarked;
