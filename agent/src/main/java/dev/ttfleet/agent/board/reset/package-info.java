/** Resets cards with tt-smi or a configured command, and verifies that they work again. */
@NullMarked
package dev.ttfleet.agent.board.reset;

import org.jspecify.annotations.NullMarked;
