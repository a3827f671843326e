/** What is known of each board, and the decisions to run on it, reset it or lend it. Does no I/O. */
@NullMarked
package dev.ttfleet.agent.board.state;

import org.jspecify.annotations.NullMarked;
