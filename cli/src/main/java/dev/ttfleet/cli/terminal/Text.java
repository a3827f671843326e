package dev.ttfleet.cli.terminal;

import dev.ttfleet.common.text.Ansi;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Text as it is shown. Names, reasons and log lines come from other people, and must not steer the terminal. */
public final class Text {
    private static final Pattern BREAKS = Pattern.compile("[\\t\\r\\n]+");

    /** Control characters but tab and newline, and the marks that change the direction of writing. */
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\t\\n]]");

    private Text() {}

    /** Drops escape sequences, and shows any other control character as a question mark. */
    public static String lines(String text) {
        return CONTROL.matcher(Ansi.strip(text)).replaceAll("?");
    }

    /** As {@link #lines}, on one line. */
    public static String line(String text) {
        return lines(BREAKS.matcher(text).replaceAll(" "));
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
