package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The fleet and its jobs at one moment.
 *
 * @param readings by board id, for the boards whose agents are connected
 * @param jobs those that have not ended
 */
public record Census(
        Instant at,
        List<BoardView> boards,
        Map<String, BoardReading> readings,
        List<Agent> agents,
        List<JobStatus> jobs) {
    /**
     * One host's agent.
     *
     * @param outbox the results that its last request showed
     */
    public record Agent(String host, boolean connected, int outbox) {}

    static Census of(Fleet fleet, Jobs jobs, Instant now) {
        List<BoardView> boards = fleet.boards();
        Map<String, BoardReading> readings = new HashMap<>();
        for (BoardView board : boards) {
            Host host = fleet.host(board.host());
            host.reading(board.id())
                    .filter(it -> connected(host))
                    .ifPresent(it -> readings.put(board.id(), it.with(fleet.wearOf(board.id()))));
        }
        return new Census(
                now,
                boards,
                readings,
                fleet.hosts().stream()
                        .filter(host -> !host.hasLeft())
                        .map(host -> new Agent(host.name(), connected(host), host.outbox()))
                        .toList(),
                jobs.open(now));
    }

    private static boolean connected(Host host) {
        return host.presence() == Host.Presence.ONLINE;
    }
}
