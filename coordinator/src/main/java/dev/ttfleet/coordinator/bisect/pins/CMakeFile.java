package dev.ttfleet.coordinator.bisect.pins;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads CMake's syntax far enough to tell a pin from comments, messages and other uses of its name. */
final class CMakeFile {
    private static final Pattern BRACKET = Pattern.compile("#?\\[(=*)\\[");
    private static final Pattern LITERAL = Pattern.compile("[\\w./+-]+");

    private record Call(String name, List<Span> arguments) {}

    private final String text;
    private final List<Call> calls = new ArrayList<>();

    CMakeFile(String text) {
        this.text = text;
        var words = new ArrayList<Span>();
        String name = "";
        int depth = 0;
        for (int at = 0; at < text.length(); ) {
            char next = text.charAt(at);
            if (next == '(' && depth++ == 0) {
                name = words.isEmpty()
                        ? ""
                        : words.get(words.size() - 1).in(text).toLowerCase(Locale.ROOT);
                words.clear();
            } else if (next == ')' && depth > 0 && --depth == 0) {
                calls.add(new Call(name, List.copyOf(words)));
                words.clear();
            }
            at = endsWord(next) && next != '#' && next != '"' ? at + 1 : read(at, words);
        }
    }

    private static boolean endsWord(char next) {
        return next <= ' ' || "()#\"".indexOf(next) >= 0;
    }

    /** Reads a word or a comment, and returns where it ends. */
    private int read(int start, List<Span> words) {
        char first = text.charAt(start);
        Matcher bracket = BRACKET.matcher(text).region(start, text.length());
        if (bracket.lookingAt()) {
            String closer = "]" + bracket.group(1) + "]";
            int end = indexOrEnd(closer, bracket.end());
            if (first != '#') {
                words.add(new Span(bracket.end(), end));
            }
            return end + closer.length();
        }
        if (first == '#') {
            return indexOrEnd("\n", start);
        }
        boolean quoted = first == '"';
        int from = quoted ? start + 1 : start;
        int end = from;
        while (end < text.length() && (quoted ? text.charAt(end) != '"' : !endsWord(text.charAt(end)))) {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        words.add(new Span(from, Math.min(end, text.length())));
        return quoted ? end + 1 : end;
    }

    private int indexOrEnd(String wanted, int from) {
        int index = text.indexOf(wanted, from);
        return index < 0 ? text.length() : index;
    }

    /** The literal values that the variable is set to; failing that, the literal {@code GIT_TAG} beside the repository's name. */
    List<Span> pins(String variable, String repo) {
        List<Span> set = calls.stream()
                .filter(call -> call.name().equals("set")
                        && call.arguments().size() > 1
                        && call.arguments().get(0).in(text).equals(variable))
                .map(call -> call.arguments().get(1))
                .filter(this::isLiteral)
                .toList();
        return !set.isEmpty()
                ? set
                : calls.stream()
                        .filter(call -> after(call, "GIT_REPOSITORY")
                                .filter(url -> Pin.nameOf(url.in(text)).equals(Pin.nameOf(repo)))
                                .isPresent())
                        .flatMap(call -> after(call, "GIT_TAG").stream())
                        .filter(this::isLiteral)
                        .toList();
    }

    private boolean isLiteral(Span value) {
        return LITERAL.matcher(value.in(text)).matches()
                && !List.of("CACHE", "PARENT_SCOPE").contains(value.in(text));
    }

    private Optional<Span> after(Call call, String keyword) {
        return IntStream.range(1, call.arguments().size())
                .filter(index -> call.arguments().get(index - 1).in(text).equals(keyword))
                .mapToObj(call.arguments()::get)
                .findFirst();
    }
}
