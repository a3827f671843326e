package dev.ttfleet.cli.simulation;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.common.work.Board;
import java.util.List;
import java.util.Set;

/** The truth about one board, which the agent sees only in part. */
final class SimulatedBoard {
    final Card card;
    /** The attempt whose test has it open, or the recovery that works on it. */
    String user;
    /** A test was killed on it, and neither a reset nor a health check has followed. */
    boolean abused;

    boolean wedged;
    boolean offBus;
    boolean gone;
    /** Resets to come that exit with 0 and do nothing. */
    int lies;
    /** A process that is not the agent's to end; 0 for none. */
    long holder;

    SimulatedBoard(String host, String id) {
        card = new Card(new Board(id, id, host, "n150", "wormhole", null, true), List.of("pci-" + id), Set.of());
    }

    String id() {
        return card.id();
    }

    Set<Long> holders() {
        return holder == 0 ? Set.of() : Set.of(holder);
    }

    Survey.Sighting sighting() {
        return new Survey.Sighting(
                card,
                !gone,
                offBus && !gone ? "off the bus" : null,
                holder == 0 && user != null ? Set.of(1L) : holders(),
                null);
    }

    boolean works() {
        return !wedged && !offBus && !gone;
    }

    /** What a person with a screwdriver can do. It stays wedged, for the agent to find out. */
    void repair() {
        offBus = false;
        gone = false;
        lies = 0;
        holder = 0;
    }
}
