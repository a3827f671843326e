package dev.ttfleet.coordinator.bisect.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;

/** Numbers as a bisect's messages write them. */
public final class Figures {
    private static final MathContext DIGITS = new MathContext(8);

    private Figures() {}

    public static String number(double value) {
        return BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }

    /** For a figure that was worked out, and whose last digits mean nothing. */
    static String rounded(double value) {
        return number(BigDecimal.valueOf(value).round(new MathContext(5)).doubleValue());
    }

    static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    /** Rounded down, and never to certainty. */
    static String probability(double probability) {
        return BigDecimal.valueOf(Math.min(probability, 0.999999))
                        .movePointRight(2)
                        .setScale(2, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + "%";
    }

    static String time(Duration time) {
        if (time.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1fs", time.toMillis() / 1000.0);
        }
        return time.toHours() == 0
                ? String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart())
                : String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
    }
}
