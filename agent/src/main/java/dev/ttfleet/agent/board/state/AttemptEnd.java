package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.work.Result;

/**
 * An attempt's result, and the state in which it left the board.
 *
 * @param killed whether the test was killed in mid-run, or hung, or found the board wedged: the board needs a reset
 * @param hung whether the test itself hung, so that a triage has something to look at
 * @param strayed whether it was killed for opening another board, which says nothing against its own
 */
public record AttemptEnd(Result result, boolean killed, boolean hung, boolean strayed) {}
