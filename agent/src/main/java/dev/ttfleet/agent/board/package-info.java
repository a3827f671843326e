/**
 * Finds this host's boards, keeps track of their health, and resets them. {@link dev.ttfleet.agent.board.Rack} decides
 * and does no I/O; {@link dev.ttfleet.agent.board.Hardware} acts and decides nothing about when.
 */
@NullMarked
package dev.ttfleet.agent.board;

import org.jspecify.annotations.NullMarked;
