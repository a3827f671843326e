/**
 * Checks whether a host is fit to run an agent, and says how to mend what is not. It looks with the agent's own code,
 * and leaves a running agent and its tests alone.
 */
@NullMarked
package dev.ttfleet.agent.doctor;

import org.jspecify.annotations.NullMarked;
