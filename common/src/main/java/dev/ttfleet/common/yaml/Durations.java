package dev.ttfleet.common.yaml;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people type them: {@code 90}, {@code 90s}, {@code 1m30s}, {@code 1.5 hours}. */
public final class Durations {
    /** The longest time that is taken, so that a deadline never overflows. */
    public static final Duration MAX = Duration.ofDays(3650);

    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,12}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*([a-z]+)");

    private Durations() {}

    /** Empty if the text is no time, or one above {@link #MAX}. */
    public static Optional<Duration> parse(String text) {
        String typed = text.strip().toLowerCase(Locale.ROOT);
        String withUnit = typed.matches("[\\d.]+") ? typed + "s" : typed;
        Matcher part = PART.matcher(withUnit);
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        while (part.find()) {
            long unit = millisIn(part.group(2));
            if (unit == 0) {
                return Optional.empty();
            }
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
            end = part.end();
        }
        if (end == 0 || end < withUnit.length() || millis.compareTo(BigDecimal.valueOf(MAX.toMillis())) > 0) {
            return Optional.empty();
        }
        return Optional.of(Duration.ofMillis(millis.longValue()));
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> 0;
        };
    }
}
