package dev.ttfleet.agent.board.state;

import dev.ttfleet.common.work.Board;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A board and where it sits. Node numbers are not part of it, because a reset can change them.
 *
 * @param pci its chips' full lower-case PCI addresses, sorted
 * @param attributes those of the driver's files that it has had, and that go missing when its firmware does not start
 */
public record Card(Board board, List<String> pci, Set<String> attributes) {
    public Card {
        pci = List.copyOf(pci);
        attributes = Set.copyOf(attributes);
    }

    public String id() {
        return board.id();
    }

    /** A p300 is leased and reset as a whole, so half of one is a fault. */
    public Optional<String> missingChip() {
        return board.type().startsWith("p300") && pci.size() < 2
                ? Optional.of("the driver shows only one of its two chips")
                : Optional.empty();
    }

    public boolean inGalaxy() {
        return board.type().startsWith("galaxy");
    }
}
