/** Output for people: the two streams, tables, times, and users' text made harmless. */
@NullMarked
package dev.ttfleet.cli.terminal;

import org.jspecify.annotations.NullMarked;
