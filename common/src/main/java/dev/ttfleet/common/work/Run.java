package dev.ttfleet.common.work;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One pass over all the selected tests.
 *
 * @param exitCode null where the run shared its process with others, or was killed
 * @param evidence the line that decided a verdict other than a pass, shortened
 */
public record Run(
        Verdict verdict,
        @Nullable Integer exitCode,
        Duration time,
        @Nullable String evidence,
        Map<String, Double> metrics) {
    public Run {
        metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
    }

    public static Run of(Verdict verdict) {
        return new Run(verdict, null, Duration.ZERO, null, Map.of());
    }
}
