package dev.ttfleet.common.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds a Markdown page from plain text, which stays text whatever characters it holds. */
public final class Markdown {
    /** An underscore inside a word means nothing, and kernels' names are full of them. */
    private static final Pattern SPECIAL = Pattern.compile(
            "[\\\\`*\\[\\]<>|&~$#]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|^[-+=]|(?<=^\\d{1,9})[.)](?= |$)");

    private static final Pattern BREAKS = Pattern.compile("[\\p{Cntrl}\\u0085\\u2028\\u2029]+");
    private static final int WIDEST_PADDING = 60;

    private final StringBuilder page = new StringBuilder();

    /** On one line, with every character that could start markup escaped. */
    public static String escape(String text) {
        return SPECIAL.matcher(BREAKS.matcher(text).replaceAll(" ").strip()).replaceAll("\\\\$0");
    }

    public void heading(int level, String text) {
        block("#".repeat(level) + " " + escape(text));
    }

    public void paragraph(String text) {
        block(escape(text));
    }

    public void strong(String text) {
        if (!text.isBlank()) {
            block("**" + escape(text) + "**");
        }
    }

    /** A block quote, for what the reader must not miss. */
    public void notice(String text) {
        block("> " + escape(text));
    }

    public void bullets(List<String> items) {
        block(items.stream().map(it -> "- " + escape(it)).collect(Collectors.joining("\n")));
    }

    public void code(String language, String text) {
        String fence = "```";
        while (text.contains(fence)) {
            fence += "`";
        }
        block(fence + language + "\n" + text.stripTrailing() + "\n" + fence);
    }

    /** Pads the columns, since a report is read in a terminal as often as it is rendered. */
    public void table(List<String> head, List<List<String>> rows) {
        var lines = new ArrayList<List<String>>();
        lines.add(head.stream().map(Markdown::escape).toList());
        rows.forEach(row -> lines.add(row.stream().map(Markdown::escape).toList()));
        int[] widths = IntStream.range(0, head.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .filter(it -> it <= WIDEST_PADDING)
                        .max()
                        .orElse(0))
                .toArray();
        lines.add(
                1,
                IntStream.of(widths)
                        .mapToObj(width -> "-".repeat(Math.max(1, width)))
                        .toList());
        block(lines.stream().map(line -> row(line, widths)).collect(Collectors.joining("\n")));
    }

    private static String row(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> cells.get(column)
                        + " "
                                .repeat(Math.max(
                                        0, widths[column] - cells.get(column).length())))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private void block(String markup) {
        page.append(page.isEmpty() ? "" : "\n").append(markup).append('\n');
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
