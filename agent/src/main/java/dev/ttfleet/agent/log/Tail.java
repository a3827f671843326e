package dev.ttfleet.agent.log;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

/** The last lines of a log that has outgrown its head. */
final class Tail {
    private static final int STAMP_LENGTH = "2026-01-31T09:30:00.123Z ".length();

    private final byte[] ring;
    private long bytes;
    private long lines;

    /** The capacity must be more than the longest line. */
    Tail(int capacity) {
        ring = new byte[capacity];
    }

    void add(byte[] text) {
        lines += linesIn(text, 0);
        for (int done = 0; done < text.length; ) {
            int at = (int) (bytes % ring.length);
            int length = Math.min(text.length - done, ring.length - at);
            System.arraycopy(text, done, ring, at, length);
            done += length;
            bytes += length;
        }
    }

    /** How many bytes have been added. */
    long seen() {
        return bytes;
    }

    /** The whole lines that it still has, after one that says what was left out before them. */
    byte[] content() {
        if (bytes <= ring.length) {
            return Arrays.copyOf(ring, (int) bytes);
        }
        int oldest = (int) (bytes % ring.length);
        byte[] kept = ByteBuffer.allocate(ring.length)
                .put(ring, oldest, ring.length - oldest)
                .put(ring, 0, oldest)
                .array();
        int start = 1;
        while (kept[start - 1] != '\n') {
            start++;
        }
        // The note takes the time of the line after it, so that times never go back.
        var content = new ByteArrayOutputStream(kept.length);
        content.write(kept, start, STAMP_LENGTH);
        content.writeBytes(String.format(
                        Locale.ROOT,
                        "[ttfleet] %,d lines (%,d bytes) were left out here\n",
                        lines - linesIn(kept, start),
                        bytes - (kept.length - start))
                .getBytes(StandardCharsets.UTF_8));
        content.write(kept, start, kept.length - start);
        return content.toByteArray();
    }

    private static int linesIn(byte[] text, int from) {
        int count = 0;
        for (int i = from; i < text.length; i++) {
            if (text[i] == '\n') {
                count++;
            }
        }
        return count;
    }
}
