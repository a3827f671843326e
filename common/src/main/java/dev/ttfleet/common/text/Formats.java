package dev.ttfleet.common.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;

/** Numbers and times as messages and reports write them. */
public final class Formats {
    private static final MathContext DIGITS = new MathContext(8);

    private Formats() {}

    public static String number(double value) {
        return BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }

    /** For a figure that was worked out, and whose last digits mean nothing. */
    public static String rounded(double value) {
        return number(BigDecimal.valueOf(value).round(new MathContext(5)).doubleValue());
    }

    public static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    /** Rounded down, and never to certainty. */
    public static String probability(double probability) {
        return BigDecimal.valueOf(Math.min(probability, 0.999999))
                        .movePointRight(2)
                        .setScale(2, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + "%";
    }

    /** As {@link #duration}, with tenths of a second below a minute. */
    public static String time(Duration time) {
        return time.toMinutes() == 0 ? String.format(Locale.ROOT, "%.1fs", time.toMillis() / 1000.0) : duration(time);
    }

    /** A time in its two largest units: 42s, 3m05s, 2h10m, 3d04h. */
    public static String duration(Duration time) {
        Duration shown = time.isNegative() ? Duration.ZERO : time;
        if (shown.toDays() > 0) {
            return String.format(Locale.ROOT, "%dd%02dh", shown.toDays(), shown.toHoursPart());
        }
        if (shown.toHours() > 0) {
            return String.format(Locale.ROOT, "%dh%02dm", shown.toHours(), shown.toMinutesPart());
        }
        return shown.toMinutes() > 0
                ? String.format(Locale.ROOT, "%dm%02ds", shown.toMinutes(), shown.toSecondsPart())
                : shown.toSeconds() + "s";
    }
}
