package dev.ttfleet.agent.log;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces byte sequences in a stream of any length, in bounded memory. Where several match, the longest is taken. Immutable. */
public final class Replacer {
    private static final int BUFFER = 1 << 16;

    /** Bytes to look for. */
    public static final class Rule {
        private final byte[] text;
        private final int from;
        private final int least;

        /** Matches any start of {@code text[from..]} that has {@code least} bytes or more, which is at least two. */
        public Rule(byte[] text, int from, int least) {
            this.text = text;
            this.from = from;
            this.least = least;
        }

        public static Rule whole(byte[] text) {
            return new Rule(text, 0, text.length);
        }

        private int match(byte[] bytes, int at, int end) {
            int differs = Arrays.mismatch(text, from, text.length, bytes, at, Math.min(end, at + text.length - from));
            int length = differs < 0 ? text.length - from : differs;
            return length >= least ? length : 0;
        }
    }

    /** What to write in place of a match. */
    public interface Replacement {
        byte[] of(Rule rule, int length);
    }

    /** By their first two bytes. */
    private final Map<Integer, List<Rule>> rules = new HashMap<>();

    private final BitSet starts = new BitSet(1 << 16);
    private final int longest;

    public Replacer(Collection<Rule> all) {
        for (Rule rule : all) {
            starts.set(start(rule.text, rule.from));
            rules.computeIfAbsent(start(rule.text, rule.from), unused -> new ArrayList<>())
                    .add(rule);
        }
        longest = all.stream().mapToInt(it -> it.text.length).max().orElse(0);
    }

    private static int start(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
    }

    public boolean foundIn(byte[] bytes) {
        for (int at = 0; at < bytes.length; at++) {
            if (longestAt(bytes, at, bytes.length) != null) {
                return true;
            }
        }
        return false;
    }

    public void copy(InputStream in, OutputStream out, Replacement replacement) throws IOException {
        byte[] buffer = new byte[BUFFER + longest];
        int held = 0;
        boolean last = false;
        while (!last) {
            int end = held + in.readNBytes(buffer, held, buffer.length - held);
            last = end < buffer.length;
            int written = 0;
            int at = 0;
            while (at < (last ? end : BUFFER)) {
                Rule rule = longestAt(buffer, at, end);
                if (rule == null) {
                    at++;
                } else {
                    int length = rule.match(buffer, at, end);
                    out.write(buffer, written, at - written);
                    out.write(replacement.of(rule, length));
                    at += length;
                    written = at;
                }
            }
            out.write(buffer, written, at - written);
            held = end - at;
            System.arraycopy(buffer, at, buffer, 0, held);
        }
    }

    private @Nullable Rule longestAt(byte[] bytes, int at, int end) {
        if (at + 1 >= end || !starts.get(start(bytes, at))) {
            return null;
        }
        Rule best = null;
        int most = 0;
        for (Rule rule : rules.getOrDefault(start(bytes, at), List.of())) {
            int length = rule.match(bytes, at, end);
            if (length > most) {
                best = rule;
                most = length;
            }
        }
        return best;
    }
}
