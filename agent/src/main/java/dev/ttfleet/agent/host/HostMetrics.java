package dev.ttfleet.agent.host;

import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.SyncRequest;
import java.time.Duration;
import java.util.List;

/**
 * A host at one moment, for its metrics.
 *
 * @param outbox the results that the coordinator has not yet acknowledged
 * @param silence the time since the coordinator's last reply, or since the agent's start
 */
public record HostMetrics(
        List<BoardStatus> boards,
        List<BoardReading> readings,
        List<SyncRequest.Holding> attempts,
        int outbox,
        Duration silence) {}
