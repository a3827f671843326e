package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Simulated boards on a simulated clock. As under a real coordinator, a board holds its next unit while it runs one, so
 * a confirmation waits behind a point that was handed out before the hit.
 */
final class TimedRack {
    /** Start-up and compiling; with ten runs a point takes 15 s. */
    private static final double START_SECONDS = 12;

    private static final double RUN_SECONDS = 0.3;
    /** The operation's timeout of 5 s, and a reset of 30 s. */
    private static final double HANG_SECONDS = 35;

    private final Rack rack;
    private final Map<Board, Running> running = new LinkedHashMap<>();
    private final Map<Board, Unit> held = new HashMap<>();
    private double now;
    private double firstHit = Double.NaN;

    private record Running(Board board, Unit unit, Result result, double end) {}

    TimedRack(Rack rack) {
        this.rack = rack;
    }

    static double seconds(Tally unit) {
        return START_SECONDS + RUN_SECONDS * unit.runs() + HANG_SECONDS * unit.hangs();
    }

    /** The seconds until a finding is confirmed; empty if the sweep ends without one. */
    OptionalDouble untilFinding() {
        while (rack.planner.progress().findings().isEmpty()) {
            if (rack.planner.conclusion(rack).isPresent()) {
                return OptionalDouble.empty();
            }
            rack.offer(board -> !running.containsKey(board), this::start);
            rack.offer(board -> !held.containsKey(board), held::put);
            Running next = Collections.min(running.values(), Comparator.comparingDouble(Running::end));
            now = next.end();
            if (Double.isNaN(firstHit) && Tally.of(next.result().runs()).failures() > 0) {
                firstHit = now;
            }
            running.remove(next.board());
            rack.deliver(next.board(), next.unit(), next.result());
            Optional.ofNullable(held.remove(next.board())).ifPresent(unit -> start(next.board(), unit));
        }
        return OptionalDouble.of(now);
    }

    /** The second at which a unit first came back with a failure. */
    double firstHit() {
        return firstHit;
    }

    private void start(Board board, Unit unit) {
        Result result = rack.run(board, unit);
        running.put(board, new Running(board, unit, result, now + seconds(Tally.of(result.runs()))));
    }
}
