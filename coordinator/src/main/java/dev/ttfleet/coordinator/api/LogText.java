package dev.ttfleet.coordinator.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Writes stored logs for reading, each under a header line. Bytes pass as they are, whatever their encoding. */
final class LogText {
    private final OutputStream out;
    private final boolean timestamps;
    private final byte[] buffer = new byte[1 << 16];

    LogText(OutputStream out, boolean timestamps) {
        this.out = out;
        this.timestamps = timestamps;
    }

    void append(String title, Path log) throws IOException {
        line("== " + title.replaceAll("\\p{Cntrl}+", " ") + " ==");
        try (InputStream in = Files.newInputStream(log)) {
            copy(in);
        } catch (NoSuchFileException e) {
            line("(no log: it has not arrived yet, or was evicted)");
        }
    }

    private void copy(InputStream in) throws IOException {
        boolean inStamp = !timestamps;
        boolean lineEnded = true;
        for (int read = in.read(buffer); read > 0; read = in.read(buffer)) {
            int kept = 0;
            for (int i = 0; i < read; i++) {
                byte next = buffer[i];
                lineEnded = next == '\n';
                if (lineEnded || !inStamp) {
                    buffer[kept++] = next;
                }
                inStamp = lineEnded ? !timestamps : inStamp && next != ' ';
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
