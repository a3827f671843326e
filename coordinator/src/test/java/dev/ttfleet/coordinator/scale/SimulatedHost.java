package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One agent as the coordinator sees it: news overtakes the request that is held, and logs travel apart. */
final class SimulatedHost {
    private static final Duration GAP = Duration.ofMillis(4);
    private static final Duration RETRY = Duration.ofMillis(250);
    /** As a real agent's, whose tests all keep printing. */
    private static final Duration LOG_PERIOD = Duration.ofMillis(500);

    private static final int CPU_SEATS = 16;
    private static final byte[] LINES = "2026-01-31T09:30:00.123Z tests/test_untilize.py::test_wide[131072] PASSED\n"
            .repeat(2)
            .getBytes(StandardCharsets.UTF_8);

    private final SimulatedRack rack;
    private final String name;
    private final long incarnation = System.currentTimeMillis();
    private final List<BoardStatus> boards = new ArrayList<>();
    private final List<String> trees = new ArrayList<>();
    private final Map<String, Assignment> held = new LinkedHashMap<>();

    /** By the boards that they run on; a build has none. */
    private final Map<List<String>, Running> running = new HashMap<>();

    private final Map<String, Result> outbox = new LinkedHashMap<>();
    private final Set<List<String>> used = new HashSet<>();
    private long sequence;
    private long answered;
    private long busyNanos;
    private boolean sending;

    private static final class Running {
        final Assignment assignment;
        final long since = System.nanoTime();
        long logged;

        Running(Assignment assignment) {
            this.assignment = assignment;
        }
    }

    SimulatedHost(SimulatedRack rack, String name, String arch) {
        this.rack = rack;
        this.name = name;
        for (int number = 0; number < rack.habits.boardsEach(); number++) {
            String id =
                    HexFormat.of().toHexDigits(name.hashCode()) + HexFormat.of().toHexDigits(number);
            var board = new Board(id, id, name, arch.equals("wormhole") ? "n150" : "p150a", arch, "18.10.0.0", true);
            boards.add(new BoardStatus(board, BoardStatus.Health.READY, null));
        }
    }

    void start() {
        send();
        if (!instant()) {
            rack.after(spread(LOG_PERIOD), this::keepLogging);
        }
    }

    long busyNanos(long now) {
        return busyNanos
                + running.values().stream()
                        .filter(it -> it.assignment instanceof Assignment.OfUnit)
                        .mapToLong(it -> now - it.since)
                        .sum();
    }

    private boolean instant() {
        return rack.habits.unit().isZero();
    }

    private Duration spread(Duration time) {
        return Duration.ofNanos((long) (time.toNanos() * rack.random.nextDouble()));
    }

    private void news(Duration pause) {
        if (!sending) {
            sending = true;
            rack.after(pause, this::send);
        }
    }

    private void send() {
        sending = false;
        rack.syncs++;
        long sent = ++sequence;
        var unused = rack.wire
                .sync(request())
                .whenComplete((reply, failure) -> rack.after(Duration.ZERO, () -> {
                    if (reply != null && sent > answered) {
                        answered = sent;
                        accept(reply);
                    }
                    if (sent == sequence) {
                        news(reply == null || reply.refusal() != null ? RETRY : GAP);
                    }
                }));
    }

    private SyncRequest request() {
        return new SyncRequest(
                name,
                "agent-" + name,
                incarnation,
                sequence,
                new HostStatus(Map.of("rack", "a"), 1, boards, List.copyOf(trees), null, CPU_SEATS, false, false, null),
                held.values().stream()
                        .map(it -> new SyncRequest.Holding(it.attempt(), isRunning(it)))
                        .toList(),
                outbox.entrySet().stream()
                        .map(it -> new SyncRequest.Finished(it.getKey(), it.getValue()))
                        .toList(),
                List.of(),
                List.of(),
                List.of(),
                boards.stream()
                        .map(it -> new BoardReading(
                                it.board().id(),
                                40 + rack.random.nextInt(200) / 10.0,
                                1000,
                                BoardReading.Wear.NONE,
                                Duration.ofNanos(busyNanos / boards.size()),
                                Duration.ZERO,
                                List.of("0000:01:00.0"),
                                List.of(0),
                                null))
                        .toList(),
                null);
    }

    private void accept(SyncReply reply) {
        for (Assignment assignment : reply.start()) {
            if (!outbox.containsKey(assignment.attempt())
                    && held.putIfAbsent(assignment.attempt(), assignment) == null) {
                news(instant() ? Duration.ZERO : GAP);
            }
        }
        for (Stop stop : reply.stop()) {
            Assignment assignment = held.get(stop.attempt());
            if (assignment != null
                    && (!isRunning(assignment)
                            || assignment instanceof Assignment.OfBuild
                            || stop.urgency() != Stop.Urgency.IF_WAITING)) {
                end(assignment, Result.without(Outcome.RETURNED, "withdrawn", Instant.now()));
            }
        }
        reply.forget().forEach(outbox::remove);
        startWhatCan();
    }

    private boolean isRunning(Assignment assignment) {
        Running first = running.get(assignment.boards());
        return first != null && first.assignment.attempt().equals(assignment.attempt());
    }

    private void startWhatCan() {
        for (Assignment assignment : List.copyOf(held.values())) {
            if (running.putIfAbsent(assignment.boards(), new Running(assignment)) == null) {
                run(assignment);
            }
        }
    }

    private void run(Assignment assignment) {
        Unit unit = assignment instanceof Assignment.OfUnit run ? run.unit() : null;
        if (unit != null
                && unit.key().indexOf('/') == unit.key().lastIndexOf('/')
                && ++rack.points > rack.habits.mostPoints()) {
            return;
        }
        if (instant()) {
            finish(assignment);
            return;
        }
        // A board's first unit is cut short, so that the fleet's units do not all end together.
        Duration time = unit == null
                ? rack.habits.build()
                : used.add(assignment.boards()) ? spread(rack.habits.unit()) : rack.habits.unit();
        rack.after(time, () -> {
            if (isRunning(assignment)) {
                log(List.of(running.get(assignment.boards())));
                finish(assignment);
                startWhatCan();
            }
        });
    }

    private void finish(Assignment assignment) {
        if (assignment instanceof Assignment.OfBuild) {
            trees.add(assignment.tree().key());
        } else {
            rack.results++;
        }
        end(assignment, rack.evidence.of(assignment));
    }

    private void end(Assignment assignment, Result result) {
        if (isRunning(assignment)) {
            Running ended = running.remove(assignment.boards());
            busyNanos += assignment instanceof Assignment.OfBuild ? 0 : System.nanoTime() - ended.since;
        }
        held.remove(assignment.attempt());
        outbox.put(assignment.attempt(), result);
        news(instant() ? Duration.ZERO : GAP);
    }

    private void keepLogging() {
        log(running.values());
        rack.after(LOG_PERIOD, this::keepLogging);
    }

    private void log(Collection<Running> attempts) {
        List<LogBatch.Piece> pieces = new ArrayList<>();
        for (Running each : attempts) {
            pieces.add(new LogBatch.Piece(
                    LogId.ofAttempt(each.assignment.attempt()).path(), 0L, each.logged, ByteBuffer.wrap(LINES)));
            each.logged += LINES.length;
        }
        if (!pieces.isEmpty()) {
            var unused = rack.wire
                    .ship(name, new LogBatch(pieces))
                    .whenComplete((receipt, failure) -> (receipt != null && isWhole(pieces, receipt)
                                    ? rack.logsStored
                                    : rack.logsLost)
                            .increment());
        }
    }

    private static boolean isWhole(List<LogBatch.Piece> pieces, LogBatch.Receipt receipt) {
        return IntStream.range(0, pieces.size())
                .allMatch(it ->
                        receipt.stored().get(it).length() >= pieces.get(it).offset() + LINES.length);
    }
}
