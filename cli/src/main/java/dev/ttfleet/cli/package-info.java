/** The {@code ttfleet} program: the only module that sees both the coordinator and the agent. */
@NullMarked
package dev.ttfleet.cli;

import org.jspecify.annotations.NullMarked;
