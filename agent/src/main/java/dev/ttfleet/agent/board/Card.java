package dev.ttfleet.agent.board;

import dev.ttfleet.common.work.Board;
import java.util.List;

/**
 * A board and where it sits. Node numbers are not part of it, because a reset can change them.
 *
 * @param pci its chips' full lower-case PCI addresses, sorted
 */
public record Card(Board board, List<String> pci) {
    public Card {
        pci = List.copyOf(pci);
    }

    public String id() {
        return board.id();
    }

    boolean inGalaxy() {
        return board.type().startsWith("galaxy");
    }
}
