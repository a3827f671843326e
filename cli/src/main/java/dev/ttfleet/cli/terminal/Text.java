package dev.ttfleet.cli.terminal;

import dev.ttfleet.common.text.Ansi;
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
}
