/** Starts commands, streams their output, and sees to it that nothing they started outlives them or the agent. */
@NullMarked
package dev.ttfleet.agent.process;

import org.jspecify.annotations.NullMarked;
