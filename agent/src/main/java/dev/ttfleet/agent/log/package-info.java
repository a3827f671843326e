/** Writes logs with a time on each line, and keeps them until the coordinator has them. */
@NullMarked
package dev.ttfleet.agent.log;

import org.jspecify.annotations.NullMarked;
