package dev.ttfleet.agent.verdict;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.input.UnsynchronizedBufferedReader;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Picks some elements' tags out of an XML file. An XML parser will not do: test runners copy a test's output into the
 * file as it comes, a parser must stop at the first stray byte of it, and it holds each attribute whole in memory.
 */
final class XmlTags implements Closeable {
    private static final int LONGEST_NAME = 100;
    private static final int LONGEST_VALUE = 4096;
    private static final int MOST_ATTRIBUTES = 100;

    /** A start tag opens, an end tag closes, and an empty element's does both. */
    record Tag(String name, boolean opens, boolean closes, Map<String, String> attributes) {
        String attribute(String key) {
            return StringEscapeUtils.unescapeXml(attributes.getOrDefault(key, ""));
        }
    }

    private final Reader in;
    private final Set<String> wanted;

    /** The character under the cursor, or -1 at the end. */
    private int current = ' ';

    XmlTags(Path file, Set<String> wanted) throws IOException {
        this.in = new UnsynchronizedBufferedReader(
                XmlStreamReader.builder().setPath(file).get());
        this.wanted = wanted;
    }

    /** Null at the end. */
    @Nullable
    Tag next() throws IOException {
        while (current >= 0) {
            if (!take('<')) {
                current = in.read();
            } else if (take('!')) {
                if (take('[') && name().equals("CDATA")) {
                    skipPast(']');
                } else if (take('-')) {
                    skipPast('-');
                }
            } else {
                boolean end = take('/');
                String name = name();
                if (wanted.contains(name)) {
                    return rest(name, end);
                }
            }
        }
        return null;
    }

    private @Nullable Tag rest(String name, boolean end) throws IOException {
        var attributes = new HashMap<String, String>();
        String key = "";
        while (current >= 0) {
            if (take('>')) {
                return new Tag(name, !end, end, attributes);
            }
            if (take('/')) {
                if (take('>')) {
                    return new Tag(name, true, true, attributes);
                }
            } else if (take('=')) {
                String value = quoted();
                if (attributes.size() < MOST_ATTRIBUTES) {
                    attributes.put(key, value);
                }
            } else if (Character.isLetter(current)) {
                key = name();
            } else {
                current = in.read();
            }
        }
        return null;
    }

    private String name() throws IOException {
        var name = new StringBuilder();
        while (name.length() < LONGEST_NAME && (Character.isLetterOrDigit(current) || "_-.:".indexOf(current) >= 0)) {
            name.append((char) current);
            current = in.read();
        }
        return name.toString();
    }

    private String quoted() throws IOException {
        var value = new StringBuilder();
        while (Character.isWhitespace(current)) {
            current = in.read();
        }
        if (current != '"' && current != '\'') {
            return "";
        }
        int quote = current;
        for (current = in.read(); current >= 0 && !take(quote); current = in.read()) {
            if (value.length() < LONGEST_VALUE) {
                value.append(current < ' ' ? ' ' : (char) current);
            }
        }
        return value.toString();
    }

    /** Goes past the end of a comment or of CDATA: a mark twice, and then a closing bracket. */
    private void skipPast(char mark) throws IOException {
        for (int marks = 0; current >= 0 && !(marks >= 2 && take('>')); current = in.read()) {
            marks = current == mark ? marks + 1 : 0;
        }
    }

    private boolean take(int expected) throws IOException {
        boolean found = current == expected;
        if (found) {
            current = in.read();
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
