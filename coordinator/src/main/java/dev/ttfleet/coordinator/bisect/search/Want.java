package dev.ttfleet.coordinator.bisect.search;

import java.util.List;

/**
 * A probe that a search asks for.
 *
 * @param boards the ids of the boards to choose from; empty for any
 */
public record Want(int node, List<String> boards) {
    public static Want anywhere(int node) {
        return new Want(node, List.of());
    }
}
