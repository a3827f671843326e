package dev.ttfleet.common.link;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a host is doing.
 *
 * @param cpus how many units that need no board it runs at once
 * @param trees the keys of the trees that are ready to run units in
 * @param unavailable why the host takes no new work: it is stopping, or its disk is full
 * @param guest whether the machine is borrowed, so that nobody misses it once it has gone
 */
public record HostStatus(
        Map<String, String> labels,
        int maxBuilds,
        List<BoardStatus> boards,
        List<String> trees,
        @Nullable String unavailable,
        int cpus,
        boolean allowFixer,
        boolean guest,
        @Nullable String whyNoBoard) {

    /** The ids of its boards that are quarantined. */
    public List<String> quarantined() {
        return boards.stream()
                .filter(it -> it.health() == BoardStatus.Health.QUARANTINED)
                .map(it -> it.board().id())
                .toList();
    }
}
