package dev.ttfleet.agent.log;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.stream.Collectors;

/** Turns bare text into the lines of a log. Any thread may call. */
final class Lines {
    static final int LONGEST = 16 * 1024;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z '").withZone(ZoneOffset.UTC);

    private final InstantSource clock;
    private final Secrets secrets;
    /** Formatting a time costs more than all else that a line needs, and a flood has many lines to a millisecond. */
    private volatile Stamp last = new Stamp(Long.MIN_VALUE, "");

    Lines(InstantSource clock, Secrets secrets) {
        this.clock = clock;
        this.secrets = secrets;
    }

    /** Text with line breaks becomes several lines, each with its time. */
    byte[] of(String text) {
        String stamp = stamp();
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

    private String stamp() {
        long now = clock.millis();
        Stamp stamp = last;
        if (stamp.millis() != now) {
            stamp = new Stamp(now, TIME.format(Instant.ofEpochMilli(now)));
            last = stamp;
        }
        return stamp.text();
    }

    private record Stamp(long millis, String text) {}
}
