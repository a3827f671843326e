package dev.ttfleet.common.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Comma-separated values, as RFC 4180 has them, that a spreadsheet will not run as formulas. */
public final class Csv {
    private static final Pattern FORMULA =
            Pattern.compile("(?!-\\d+(\\.\\d+)?([eE][-+]?\\d+)?$)(\\s*[=+\\-@]|[\\t\\r])");

    private Csv() {}

    /** One line, with its ending. */
    public static String row(List<String> cells) {
        return cells.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
    }

    private static String cell(String text) {
        String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        boolean plain = inert.chars().noneMatch(it -> it == ',' || it == ';' || it == '"' || it < ' ');
        return plain ? inert : '"' + inert.replace("\"", "\"\"") + '"';
    }
}
