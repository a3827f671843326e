package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.state.Card;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The chips that one reset is aimed at. tt-smi takes an empty or unmatched target to mean every card of the host, so
 * the only way to get one of these is {@link #lookUp}, and it always names at least one chip that is there now.
 */
public final class ResetTarget {
    private final List<Card> cards;
    private final SortedMap<String, Integer> nodes;

    private ResetTarget(List<Card> cards, SortedMap<String, Integer> nodes) {
        this.cards = cards;
        this.nodes = nodes;
    }

    /**
     * Finds the cards' nodes as they are at this moment.
     *
     * @throws IOException if there are no cards, or one is gone, or another card sits in its place
     */
    public static ResetTarget lookUp(Sysfs sysfs, List<Card> cards) throws IOException {
        var nodes = new TreeMap<String, Integer>();
        for (Card card : cards) {
            for (String pci : card.pci()) {
                // A chip that cannot say its serial is known by its address, which is all that is left of it.
                String serial = sysfs.serial(pci).orElse(card.board().serial());
                if (!serial.equals(card.board().serial())) {
                    throw new IOException(pci + " now holds board " + serial + ", not " + card.id());
                }
                OptionalInt node = sysfs.node(pci);
                if (node.isEmpty() || !sysfs.hasDevice(node.getAsInt())) {
                    throw new IOException("board " + card.id() + " has no device node at " + pci);
                }
                nodes.put(pci, node.getAsInt());
            }
        }
        if (nodes.isEmpty()) {
            throw new IOException("there is no board to reset");
        }
        return new ResetTarget(List.copyOf(cards), nodes);
    }

    List<Card> cards() {
        return cards;
    }

    List<String> pci() {
        return List.copyOf(nodes.keySet());
    }

    List<Integer> nodes() {
        return List.copyOf(nodes.values());
    }
}
