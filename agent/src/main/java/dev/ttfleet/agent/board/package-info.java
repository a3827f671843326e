/** Joins discovery and reset into what the agent and the doctor use, and gives each unit its seat. */
@NullMarked
package dev.ttfleet.agent.board;

import org.jspecify.annotations.NullMarked;
