package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tries a live finding with plain NOPs in the source: at its own count, and then at nearby ones until one is confirmed. */
public final class PlainTrial {
    /** A live hook adds a few cycles of its own, so the same window mostly lies a little higher with plain NOPs. */
    private static final List<Integer> OFFSETS = List.of(0, 4, 2, 6, 8, 1, 3, 5, 7, -2, -1, -4, -3, 12, 16);

    /** A count's first unit, and its baseline's, are short. That is enough to confirm a count that always fails. */
    public static final int FIRST_RUNS = 8;

    private final Series series;
    private final Symptom symptom;
    private final Control baseline;
    private final Deque<Integer> counts = new ArrayDeque<>();
    private final Map<String, Check> checks = new LinkedHashMap<>();
    private String board;
    private @Nullable CheckResult confirmed;

    PlainTrial(Series series, Symptom symptom, CheckResult live, Control baseline) {
        this.series = series;
        this.symptom = symptom;
        this.baseline = baseline;
        this.board = live.board();
        OFFSETS.stream().map(it -> live.count() + it).filter(it -> it > 0).forEach(counts::add);
    }

    boolean isDone() {
        return counts.isEmpty();
    }

    @Nullable
    CheckResult confirmed() {
        return confirmed;
    }

    public String subject() {
        return series.id(counts.getFirst()) + "~" + Json.word(symptom) + "~plain";
    }

    public List<NamedDelay> delays() {
        return series.as(Delays.COMPILED).delaysAt(counts.getFirst());
    }

    /** The check to go on with: on the finding's board, or on another if that has dropped out. Changes nothing. */
    public Check checkAmong(List<String> boards) {
        return peek(boards.contains(board) ? board : boards.get(0));
    }

    private Check peek(String on) {
        return checks.containsKey(on) ? checks.get(on) : new Check(baseline.peek(on), Tally.NONE, Set.of(symptom));
    }

    void observe(String subject, String on, UnitReading reading, String arch) {
        if (!isDone() && subject.equals(subject())) {
            board = on;
            checks.computeIfAbsent(on, it -> new Check(baseline.on(on), Tally.NONE, Set.of(symptom)))
                    .record(reading);
            judge(arch);
        }
    }

    void judge(String arch) {
        Check check = checks.get(board);
        if (check == null) {
            return;
        }
        check.judge(Thresholds.confirmation(OFFSETS.size(), false));
        if (check.decided()) {
            int count = counts.removeFirst();
            checks.clear();
            if (check.shown().contains(symptom)) {
                confirmed = check.result(series.as(Delays.COMPILED).id(count), count, arch);
                counts.clear();
            }
        }
    }
}
