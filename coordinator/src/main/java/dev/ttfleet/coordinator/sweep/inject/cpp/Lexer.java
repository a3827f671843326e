package dev.ttfleet.coordinator.sweep.inject.cpp;

import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits any bytes into C++ tokens. Bytes above 127 are letters, so every encoding that extends ASCII will do. */
public final class Lexer {
    /** No pair starts with {@code >}, which may close a template's arguments. */
    private static final Set<String> PAIRS = Set.of("::", "->", "&&", "||", "==", "!=", "<=", "<<", "##", "++", "--");

    private static final Set<String> RAW_PREFIXES = Set.of("R", "LR", "uR", "UR", "u8R");
    private static final Pattern RAW_OPENING = Pattern.compile("\"([^\\s()\\\\]{0,16})\\(");

    private final String bytes;
    private final String text;
    private final int[] offsets;
    private final int[] lines;
    private final List<CppToken> tokens = new ArrayList<>();

    private Lexer(byte[] content) {
        bytes = new String(content, StandardCharsets.ISO_8859_1);
        offsets = new int[content.length + 1];
        lines = new int[content.length + 1];
        var joined = new StringBuilder(content.length);
        int line = 1;
        int at = head(content);
        while (at < content.length) {
            int continued = content[at] == '\\' ? pastContinuation(at) : at;
            if (continued > at) {
                line++;
                at = continued;
            } else {
                int ending = lineEnding(at);
                offsets[joined.length()] = at;
                lines[joined.length()] = line;
                joined.append(ending > 0 ? '\n' : bytes.charAt(at));
                line += Math.min(ending, 1);
                at += Math.max(ending, 1);
            }
        }
        offsets[joined.length()] = content.length;
        lines[joined.length()] = line;
        text = joined.toString();
    }

    public static List<CppToken> tokens(byte[] content) {
        return new Lexer(content).run();
    }

    /** The offset of the first line, which is past any byte order mark. */
    public static int head(byte[] content) {
        byte[] mark = "\uFEFF".getBytes(StandardCharsets.UTF_8);
        return content.length >= 3 && Arrays.equals(content, 0, 3, mark, 0, 3) ? 3 : 0;
    }

    private int lineEnding(int at) {
        if (bytes.startsWith("\r\n", at)) {
            return 2;
        }
        return bytes.startsWith("\n", at) || bytes.startsWith("\r", at) ? 1 : 0;
    }

    /** GCC allows blanks between the backslash and the end of the line. */
    private int pastContinuation(int backslash) {
        int at = backslash + 1;
        while (bytes.startsWith(" ", at) || bytes.startsWith("\t", at)) {
            at++;
        }
        return lineEnding(at) > 0 ? at + lineEnding(at) : backslash;
    }

    private List<CppToken> run() {
        boolean lineStart = true;
        int directive = -1;
        int at = 0;
        while (at <= text.length()) {
            char c = peek(at);
            if (c == '\n') {
                if (directive >= 0) {
                    tokens.add(new CppToken(Kind.END, "", offsets[at], offsets[at], lines[at], 0));
                }
                directive = -1;
                lineStart = true;
                at++;
            } else if (c <= ' ') {
                at++;
            } else if (text.startsWith("//", at)) {
                at = endOfLine(at);
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                at = end < 0 ? text.length() : end + 2;
            } else {
                if (c == '#' && lineStart) {
                    directive = tokens.size();
                    at = add(Kind.DIRECTIVE, at, at + 1);
                } else if (c == '<' && isInclude(directive)) {
                    int end = text.indexOf('>', at);
                    at = add(Kind.QUOTED, at, end < 0 ? endOfLine(at) : Math.min(end + 1, endOfLine(at)));
                } else {
                    at = token(at);
                }
                lineStart = false;
            }
        }
        return tokens;
    }

    private boolean isInclude(int directive) {
        return directive >= 0
                && tokens.size() == directive + 2
                && tokens.get(directive + 1).text().equals("include");
    }

    private int token(int from) {
        char c = peek(from);
        if (isDigit(c) || (c == '.' && isDigit(peek(from + 1)))) {
            return add(Kind.NUMBER, from, endOfNumber(from));
        }
        if (c == '"' || c == '\'') {
            return add(Kind.QUOTED, from, endOfQuote(from));
        }
        if (!isLetterOrDigit(c)) {
            boolean pair = PAIRS.contains("" + c + peek(from + 1));
            return add(Kind.PUNCTUATION, from, from + (pair ? 2 : 1));
        }
        int end = from;
        while (isLetterOrDigit(peek(end))) {
            end++;
        }
        int raw = peek(end) == '"' && RAW_PREFIXES.contains(text.substring(from, end)) ? endOfRaw(end) : end;
        return add(raw > end ? Kind.QUOTED : Kind.NAME, from, raw);
    }

    private int endOfNumber(int from) {
        int at = from + 1;
        while (isLetterOrDigit(peek(at))
                || peek(at) == '.'
                || (peek(at) == '\'' && isLetterOrDigit(peek(at + 1)))
                || ((peek(at) == '+' || peek(at) == '-') && "eEpP".indexOf(peek(at - 1)) >= 0)) {
            at++;
        }
        return at;
    }

    /** A quote that is never closed, as in the prose of an {@code #error}, ends with its line. */
    private int endOfQuote(int from) {
        int at = from + 1;
        while (peek(at) != '\n' && peek(at) != peek(from)) {
            at += peek(at) == '\\' && peek(at + 1) != '\n' ? 2 : 1;
        }
        return peek(at) == '\n' ? at : at + 1;
    }

    /** Searches the bytes, since a continuation means nothing inside a raw string. */
    private int endOfRaw(int quote) {
        Matcher opening = RAW_OPENING.matcher(bytes).region(offsets[quote], bytes.length());
        if (!opening.lookingAt()) {
            return quote;
        }
        String closing = ")" + opening.group(1) + "\"";
        int found = bytes.indexOf(closing, opening.end());
        int end = found < 0 ? bytes.length() : found + closing.length();
        int at = quote;
        while (offsets[at] < end) {
            at++;
        }
        return at;
    }

    private int endOfLine(int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private int add(Kind kind, int from, int to) {
        tokens.add(new CppToken(kind, text.substring(from, to), offsets[from], offsets[to - 1] + 1, lines[from], 0));
        return to;
    }

    private char peek(int at) {
        return at < text.length() ? text.charAt(at) : '\n';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isLetterOrDigit(char c) {
        return c > 127 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
