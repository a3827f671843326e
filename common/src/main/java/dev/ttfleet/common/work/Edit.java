package dev.ttfleet.common.work;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A change to one file that lasts for one unit.
 *
 * @param path relative to the tree's root
 * @param original SHA-256 of the file that the splices were worked out for; a host with another file must not run it
 * @param splices in file order, not overlapping
 */
public record Edit(String path, String original, List<Splice> splices) {
    public Edit {
        splices = List.copyOf(splices);
        int end = 0;
        for (Splice splice : splices) {
            if (splice.offset() < end || splice.length() < 0) {
                throw new IllegalArgumentException("the splices of " + path + " overlap or are out of order");
            }
            end = splice.offset() + splice.length();
        }
    }

    /** Replaces {@code length} bytes at byte {@code offset} of the original with {@code text} in UTF-8. */
    public record Splice(int offset, int length, String text) {}

    public byte[] applyTo(byte[] content) {
        var out = new ByteArrayOutputStream(content.length + 256);
        int from = 0;
        for (Splice splice : splices) {
            out.write(content, from, splice.offset() - from);
            out.writeBytes(splice.text().getBytes(StandardCharsets.UTF_8));
            from = splice.offset() + splice.length();
        }
        out.write(content, from, content.length - from);
        return out.toByteArray();
    }
}
