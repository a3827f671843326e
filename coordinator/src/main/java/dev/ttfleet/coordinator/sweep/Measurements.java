package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.confirm.Control;
import dev.ttfleet.coordinator.sweep.explore.Point;
import dev.ttfleet.coordinator.sweep.model.Actor;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Instrumentation;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns results into first measurements.  */
final class Measurements {

    private final Instrumentation hooks;
    private final Control baseline;
    private final Map<String, Actor> actors = new HashMap<>();

    Measurements(Instrumentation hooks, Control baseline) {
        this.hooks = hooks;
        this.baseline = baseline;
    }

    /** {@code table} is null for a compiled point. */
    Measurement of(Point point, @Nullable HookTable table, @Nullable Board board, UnitReading reading) {
        String id = board == null ? null : board.id();
        String trouble = reading.trouble();
        Measurement.Injection injection = trouble == null && id != null
                ? (table == null ? injection(point, id, reading.compiled()) : injection(point, table, reading))
                : Measurement.Injection.NOT_VERIFIED;
        if (injection == Measurement.Injection.UNCHANGED && hooks.mayBeCompiledOut()) {
            trouble = Measurement.DEAD;
        }
        return new Measurement(
                trouble == null ? Measurement.Status.DONE : Measurement.Status.INVALID,
                trouble == null ? reading.tally() : Tally.NONE,
                id,
                trouble,
                injection,
                reading.compiled().cacheLine());
    }

    /** Every live hook has run before, but perhaps not on the one core that a point delays. */
    private static Measurement.Injection injection(Point point, HookTable table, UnitReading reading) {
        NamedDelay delay = point.lane().series().delay();
        return table.ran(delay, reading.runs())
                .map(ran -> ran
                        ? Measurement.Injection.VERIFIED
                        : delay.core() != null && reading.tally().failures() == 0
                                ? Measurement.Injection.UNCHANGED
                                : Measurement.Injection.NOT_VERIFIED)
                .orElse(Measurement.Injection.NOT_VERIFIED);
    }

    /** Code can differ between boards with no delay at all, so only the board's own baseline proves a change. */
    private Measurement.Injection injection(Point point, String board, Compiled compiled) {
        if (compiled.binaries().isEmpty()) {
            return Measurement.Injection.NOT_VERIFIED;
        }
        Actor actor = actors.computeIfAbsent(point.lane().series().delay().actor(), hooks::actor);
        Optional<String> code = actor.codeIn(compiled);
        Optional<String> own = actor.codeIn(baseline.peek(board).compiled());
        if (code.isPresent() && own.isPresent()) {
            return code.equals(own) ? Measurement.Injection.UNCHANGED : Measurement.Injection.VERIFIED;
        }
        boolean sameAsAnother = code.isPresent()
                && baseline.boardBaselines().stream().anyMatch(it -> code.equals(actor.codeIn(it.compiled())));
        return sameAsAnother ? Measurement.Injection.UNCHANGED : Measurement.Injection.NOT_VERIFIED;
    }
}
