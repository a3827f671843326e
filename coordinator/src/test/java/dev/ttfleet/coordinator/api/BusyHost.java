package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.engine.Desk;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** A host of eight boards that runs nothing, and reports whatever it holds as done when it is told to. */
final class BusyHost {
    private final String name;
    private final List<BoardStatus> boards = new ArrayList<>();
    private final List<BoardReading> readings = new ArrayList<>();
    private final Map<String, Assignment> held = new LinkedHashMap<>();
    private final Set<String> trees = new TreeSet<>();
    private long sequence;

    BusyHost(int number) {
        name = "host-%03d".formatted(number);
        for (int slot = 0; slot < 8; slot++) {
            String id = "0100018511fa%03x%d".formatted(number, slot);
            boards.add(new BoardStatus(
                    new Board(id, id, name, "n150", "wormhole", null, true), BoardStatus.Health.READY, null));
            readings.add(new BoardReading(
                    id,
                    50.0 + slot,
                    1000,
                    BoardReading.Wear.NONE,
                    Duration.ZERO,
                    Duration.ZERO,
                    List.of(),
                    List.of(),
                    null));
        }
    }

    CompletableFuture<Void> sync(Desk desk, boolean finishing) {
        List<SyncRequest.Finished> results = new ArrayList<>();
        if (finishing) {
            held.values().forEach(it -> results.add(new SyncRequest.Finished(it.attempt(), finish(it))));
            held.clear();
        }
        Set<List<String>> taken = new HashSet<>();
        return desk.sync(new SyncRequest(
                        name,
                        name,
                        1,
                        ++sequence,
                        new HostStatus(Map.of(), 1, boards, List.copyOf(trees), null, 2, false),
                        held.values().stream()
                                .map(it -> new SyncRequest.Holding(it.attempt(), taken.add(it.boards())))
                                .toList(),
                        results,
                        List.of(),
                        List.of(),
                        List.of(),
                        readings))
                .thenAccept(reply -> reply.start().forEach(it -> held.putIfAbsent(it.attempt(), it)));
    }

    private Result finish(Assignment assignment) {
        Unit unit = assignment.unit();
        if (unit == null) {
            trees.add(assignment.tree().key());
        }
        return Result.completed(
                unit == null ? List.of() : Collections.nCopies(unit.trial().runs(), Run.of(Verdict.PASS)),
                Timings.none(Instant.now()));
    }
}
