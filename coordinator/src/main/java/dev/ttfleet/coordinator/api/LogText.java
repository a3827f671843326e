package dev.ttfleet.coordinator.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Writes stored logs for reading, each under a header line. Bytes pass as they are, whatever their encoding. */
final class LogText {
    /** How far to look for the start of a line, where a log is cut. */
    private static final int LONG_LINE = 500;

    private final OutputStream out;
    private final Style style;
    private final byte[] buffer = new byte[1 << 16];

    /**
     * How logs are shown.
     *
     * @param maxBytes a longer log loses its middle: the start says what ran, and the end how it failed
     */
    record Style(boolean timestamps, long maxBytes) {}

    LogText(OutputStream out, Style style) {
        this.out = out;
        this.style = style;
    }

    void append(String title, Path log) throws IOException {
        append(title, log, 0, Long.MAX_VALUE);
    }

    void append(String title, Path log, long from, long to) throws IOException {
        line("== " + title.replaceAll("\\p{Cntrl}+", " ") + " ==");
        try (SeekableByteChannel file = Files.newByteChannel(log)) {
            long end = Math.min(to, file.size());
            InputStream in = Channels.newInputStream(file.position(Math.min(from, end)));
            if (end - from <= style.maxBytes()) {
                copy(in, end - from, true);
                return;
            }
            long head = style.maxBytes() / 4;
            copy(in, head, true);
            long tail = end - (style.maxBytes() - head);
            file.position(tail);
            int partial = new String(in.readNBytes(LONG_LINE), StandardCharsets.ISO_8859_1).indexOf('\n') + 1;
            file.position(tail + partial);
            line("== " + (file.position() - from - head) + " bytes are left out; ttfleet logs prints them ==");
            copy(in, end - file.position(), partial > 0);
        } catch (NoSuchFileException e) {
            line("(no log: it has not arrived yet, or was evicted)");
        }
    }

    private void copy(InputStream in, long bytes, boolean atLineStart) throws IOException {
        boolean inStamp = atLineStart && !style.timestamps();
        boolean lineEnded = true;
        for (long left = bytes; left > 0; ) {
            int read = in.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (read < 0) {
                break;
            }
            left -= read;
            int kept = 0;
            for (int i = 0; i < read; i++) {
                byte next = buffer[i];
                lineEnded = next == '\n';
                if (lineEnded || !inStamp) {
                    buffer[kept++] = next;
                }
                inStamp = lineEnded ? !style.timestamps() : inStamp && next != ' ';
            }
            out.write(buffer, 0, kept);
        }
        if (!lineEnded) {
            out.write('\n');
        }
    }

    private void line(String text) throws IOException {
        out.write((text + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
