package dev.ttfleet.coordinator.sweep.patch;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A file as lines that keep their endings. */
final class TextLines {
    private TextLines() {}

    static List<byte[]> of(byte[] content) {
        var lines = new ArrayList<byte[]>();
        int start = 0;
        for (int at = 0; at < content.length; at++) {
            if (content[at] == '\n' || at == content.length - 1) {
                lines.add(Arrays.copyOfRange(content, start, at + 1));
                start = at + 1;
            }
        }
        return lines;
    }

    static List<String> text(byte[] content) {
        return of(content).stream()
                .map(it -> new String(it, StandardCharsets.UTF_8))
                .toList();
    }
}
