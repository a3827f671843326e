package dev.ttfleet.agent.log;

import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.stream.Collectors;

/** Turns bare text into the lines of a log. Any thread may call. */
final class LogLines {
    static final int LONGEST = 16 * 1024;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z '").withZone(ZoneOffset.UTC);

    private final InstantSource clock;
    private final Secrets secrets;

    LogLines(InstantSource clock, Secrets secrets) {
        this.clock = clock;
        this.secrets = secrets;
    }

    /** Text with line breaks becomes several lines, each with its time. */
    byte[] of(String text) {
        String stamp = TIME.format(clock.instant());
        String bare = secrets.hiddenIn(text);
        if (bare.indexOf('\n') < 0) {
            return (stamp + shortened(bare) + "\n").getBytes(StandardCharsets.UTF_8);
        }
        return bare.lines()
                .map(line -> stamp + shortened(line) + "\n")
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
    }

    private static String shortened(String line) {
        if (line.length() <= LONGEST) {
            return line;
        }
        return line.substring(0, LONGEST / 2) + " [ttfleet: " + (line.length() - LONGEST) + " characters left out] "
                + line.substring(line.length() - LONGEST / 2);
    }
}
