package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.BoardFilter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The boards that a job's units take together. A host's boards are cut into fixed gangs, and a planner sees only each
 * gang's first board, so it pins and pairs units as it would on single boards.
 */
final class Gangs {
    private Gangs() {}

    /** Each gang by its first board. */
    static Map<Slot, List<Slot>> of(List<Slot> matching, int count) {
        Map<Slot, List<Slot>> gangs = new LinkedHashMap<>();
        if (count == 1 || count == BoardFilter.NO_BOARD) {
            matching.forEach(slot -> gangs.put(slot, List.of(slot)));
            return gangs;
        }
        matching.stream()
                .collect(Collectors.groupingBy(Slot::host, LinkedHashMap::new, Collectors.toList()))
                .forEach((host, slots) -> {
                    int size = count == BoardFilter.WHOLE_HOST
                            ? (int) host.status().boards().stream()
                                    .filter(it -> it.board().kind() != Board.Kind.TTSIM)
                                    .count()
                            : count;
                    for (int first = 0; first + size <= slots.size(); first += size) {
                        gangs.put(slots.get(first), slots.subList(first, first + size));
                    }
                });
        return gangs;
    }
}
