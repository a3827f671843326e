package dev.ttfleet.agent.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts bytes into lines of bounded length. A carriage return ends a line too, and bytes that are not UTF-8 become U+FFFD. */
public final class LineSplitter {
    /** A longer line comes in pieces. */
    static final int MAX_BYTES = 32 * 1024;

    private LineSplitter() {}

    /** Whether more of the same line follows. */
    public static boolean isPiece(String line) {
        return line.length() > MAX_BYTES / 4 && line.getBytes(StandardCharsets.UTF_8).length >= MAX_BYTES - 4;
    }

    static void read(InputStream in, Consumer<String> sink) throws IOException {
        byte[] buffer = new byte[2048];
        int held = 0;
        boolean afterReturn = false;
        int count;
        while ((count = in.read(buffer, held, buffer.length - held)) >= 0) {
            int start = 0;
            int end = held + count;
            for (int i = held; i < end; i++) {
                byte b = buffer[i];
                if (b == '\n' || b == '\r') {
                    if (b == '\r' || !afterReturn) {
                        sink.accept(text(buffer, start, i));
                    }
                    start = i + 1;
                }
                afterReturn = b == '\r';
            }
            if (end - start == MAX_BYTES) {
                start = startOfLastCharacter(buffer);
                sink.accept(text(buffer, 0, start));
            }
            held = end - start;
            System.arraycopy(buffer, start, buffer, 0, held);
            if (end == buffer.length && buffer.length < MAX_BYTES) {
                buffer = Arrays.copyOf(buffer, MAX_BYTES);
            }
        }
        if (held > 0) {
            sink.accept(text(buffer, 0, held));
        }
    }

    private static int startOfLastCharacter(byte[] full) {
        int at = full.length - 1;
        while (at > full.length - 4 && (full[at] & 0xC0) == 0x80) {
            at--;
        }
        return at;
    }

    private static String text(byte[] buffer, int from, int to) {
        return new String(buffer, from, to - from, StandardCharsets.UTF_8);
    }
}
