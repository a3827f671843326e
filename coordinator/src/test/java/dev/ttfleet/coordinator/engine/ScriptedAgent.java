package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An agent that does only what a test tells it to. */
final class ScriptedAgent {
    /** What each of its results holds. */
    List<Run> runs = List.of();

    final String name;
    final Map<String, Assignment> held = new LinkedHashMap<>();
    final Map<String, Stop.Urgency> stops = new HashMap<>();
    final Map<String, Result> outbox = new LinkedHashMap<>();
    final List<String> trees = new ArrayList<>();
    final Map<String, BoardStatus.Health> health = new LinkedHashMap<>();
    List<BoardReading> readings = List.of();
    String identity;
    String refusal;
    String lacking;
    boolean connected = true;
    boolean allowFixer;
    boolean guest;
    Duration timeLeft;
    Duration unitsTake = Duration.ZERO;
    List<String> treesToKeep = List.of();
    private long incarnation = 1;
    private long sequence;

    ScriptedAgent(String name, int boards) {
        this.name = name;
        this.identity = name;
        IntStream.range(0, boards).forEach(i -> health.put(name + i, BoardStatus.Health.READY));
    }

    ScriptedAgent having(String commit) {
        trees.add(ListKind.tree(commit).key());
        return this;
    }

    SyncRequest request() {
        List<BoardStatus> boards = health.entrySet().stream()
                .map(it -> new BoardStatus(
                        new Board(it.getKey(), it.getKey(), name, "n150", "wormhole", null, true), it.getValue(), null))
                .toList();
        return new SyncRequest(
                name,
                identity,
                incarnation,
                ++sequence,
                new HostStatus(Map.of(), 1, boards, List.copyOf(trees), null, 2, allowFixer, guest, null),
                held.values().stream()
                        .map(it ->
                                new SyncRequest.Holding(it.attempt(), running().contains(it)))
                        .toList(),
                outbox.entrySet().stream()
                        .map(it -> new SyncRequest.Finished(it.getKey(), it.getValue()))
                        .toList(),
                List.of(),
                List.of(),
                List.of(),
                readings,
                timeLeft);
    }

    void accept(SyncReply reply) {
        if (connected && reply.incarnation() == incarnation) {
            refusal = reply.refusal();
            treesToKeep = reply.keepTrees();
            reply.start().stream()
                    .filter(it -> !outbox.containsKey(it.attempt()))
                    .forEach(it -> held.putIfAbsent(it.attempt(), it));
            reply.stop().forEach(it -> stops.put(it.attempt(), it.urgency()));
            reply.forget().forEach(outbox::remove);
        }
    }

    /** The build, and the first attempt of each board. */
    List<Assignment> running() {
        Set<List<String>> taken = new HashSet<>();
        return held.values().stream().filter(it -> taken.add(it.boards())).toList();
    }

    /** Units by key, and builds as "build COMMIT". */
    List<String> holding() {
        return held.values().stream().map(ScriptedAgent::label).toList();
    }

    Map<String, Stop.Urgency> stopping() {
        return held.values().stream()
                .filter(it -> stops.containsKey(it.attempt()))
                .collect(Collectors.toMap(ScriptedAgent::label, it -> stops.get(it.attempt())));
    }

    void finish(String label, Outcome outcome) {
        finish(
                held.values().stream()
                        .filter(it -> label(it).equals(label))
                        .findFirst()
                        .orElseThrow(),
                outcome);
    }

    void finishRunning(Outcome outcome) {
        running().forEach(it -> finish(it, outcome));
    }

    void restart() {
        incarnation++;
        held.clear();
    }

    private void finish(Assignment assignment, Outcome outcome) {
        held.remove(assignment.attempt());
        outbox.put(
                assignment.attempt(),
                new Result(
                        outcome,
                        outcome == Outcome.COMPLETED ? lacking : "scripted",
                        runs,
                        new Timings(Instant.EPOCH, Duration.ZERO, Duration.ZERO, unitsTake),
                        Compiled.UNKNOWN,
                        null));
        if (assignment instanceof Assignment.OfBuild && outcome == Outcome.COMPLETED) {
            trees.add(assignment.tree().key());
        }
    }

    static String label(Assignment assignment) {
        return assignment instanceof Assignment.OfUnit run
                ? run.unit().key()
                : "build " + assignment.tree().source().checkout().commit();
    }

    static Assignment.Suspect suspect(Assignment unit) {
        return ((Assignment.OfUnit) unit).suspect();
    }
}
