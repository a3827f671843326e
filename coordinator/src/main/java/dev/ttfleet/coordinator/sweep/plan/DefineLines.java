package dev.ttfleet.coordinator.sweep.plan;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the {@code #define} lines of hand-placed hooks. */
final class DefineLines {
    private static final Pattern DEFINE = Pattern.compile(
            "(?m)^(?:\u00ef\u00bb\u00bf)?[ \\t]*#[ \\t]*define[ \\t]+((?:[RW]_)?NOP_(?:COUNT|POS)|NOP_THREAD)(?![\\w(])((?:\\\\\\r?\\n|[^\\r\\n])*+)");

    private DefineLines() {}

    /** In file order. A macro that is defined in several arms of an {@code #if} is there once for each. */
    static List<ManualHooks.Define> in(byte[] content) {
        // In Latin-1 a character's index is its byte's offset, whatever the file's real encoding.
        String code = withoutComments(new String(content, StandardCharsets.ISO_8859_1));
        var defines = new ArrayList<ManualHooks.Define>();
        Matcher line = DEFINE.matcher(code);
        while (line.find()) {
            String rest = line.group(2);
            int start = line.start(2)
                    + (rest.isBlank() ? 0 : rest.length() - rest.stripLeading().length());
            defines.add(
                    new ManualHooks.Define(line.group(1), start, rest.strip().length()));
        }
        return defines;
    }

    /** Turns comments to spaces, and so keeps every offset. */
    private static String withoutComments(String text) {
        char[] code = text.toCharArray();
        int at = 0;
        while (at < code.length) {
            int end = at + 1;
            if (text.startsWith("/*", at)) {
                int close = text.indexOf("*/", at + 2);
                end = close < 0 ? code.length : close + 2;
                Arrays.fill(code, at, end, ' ');
            } else if (text.startsWith("//", at)) {
                end = endOfLineOr('\n', text, at);
                Arrays.fill(code, at, end, ' ');
            } else if (code[at] == '"' || (code[at] == '\'' && (at == 0 || !Character.isLetterOrDigit(code[at - 1])))) {
                end = endOfLineOr(code[at], text, at + 1) + 1;
            }
            at = end;
        }
        return new String(code);
    }

    private static int endOfLineOr(char closer, String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) != closer && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at += text.startsWith("\\\r\n", at) ? 3 : text.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at, text.length());
    }
}
