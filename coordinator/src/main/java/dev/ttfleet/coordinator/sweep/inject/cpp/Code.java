package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Tokens without directives, with their brackets paired. An index out of range gives an empty token. */
public final class Code {
    private static final CppToken NONE = new CppToken(CppToken.Kind.END, "", 0, 0, 0, -1);
    private static final Set<String> BEFORE_AN_EXPRESSION = Set.of(
            "return",
            "else",
            "do",
            "case",
            "throw",
            "new",
            "delete",
            "goto",
            "not",
            "and",
            "or",
            "template",
            "co_return");

    private final List<CppToken> tokens;
    private final int[] partners;
    private final Map<String, List<Integer>> places = new HashMap<>();

    public Code(List<CppToken> tokens) {
        this.tokens = tokens;
        partners = new int[tokens.size()];
        var open = new ArrayDeque<Integer>();
        for (int i = 0; i < partners.length; i++) {
            partners[i] = i;
            if (opens(i)) {
                open.push(i);
            } else if (!open.isEmpty() && closes(i) && "()[]{}".contains(text(open.element()) + text(i))) {
                partners[i] = open.pop();
                partners[partners[i]] = i;
            }
        }
    }

    public int size() {
        return tokens.size();
    }

    public CppToken token(int at) {
        return at >= 0 && at < tokens.size() ? tokens.get(at) : NONE;
    }

    public String text(int at) {
        return token(at).text();
    }

    public boolean is(int at, String text) {
        return text(at).equals(text);
    }

    public boolean is(int at, String... texts) {
        return Arrays.asList(texts).contains(text(at));
    }

    /** The indices of the tokens with this text, in order. */
    List<Integer> places(String text) {
        if (places.isEmpty()) {
            for (int at = 0; at < size(); at++) {
                places.computeIfAbsent(text(at), unused -> new ArrayList<>()).add(at);
            }
        }
        return places.getOrDefault(text, List.of());
    }

    /** Whether it is an identifier, or a keyword that could end a type or a value. */
    public boolean isName(int at) {
        return token(at).kind() == CppToken.Kind.NAME && !BEFORE_AN_EXPRESSION.contains(text(at));
    }

    public boolean opens(int at) {
        return is(at, "(", "[", "{");
    }

    public boolean closes(int at) {
        return is(at, ")", "]", "}");
    }

    /** A bracket's other half; the same index for any other token, and for a bracket that has none. */
    public int partner(int at) {
        return at >= 0 && at < partners.length ? partners[at] : at;
    }

    /** The index after a token, or after the whole group that it opens. */
    int next(int at) {
        return Math.max(at, partner(at)) + 1;
    }

    /** The first index of one of these texts outside brackets, or {@code end}. */
    public int find(int from, int end, String... texts) {
        int at = from;
        while (at < end && !is(at, texts)) {
            at = next(at);
        }
        return Math.min(at, end);
    }

    /** The index after the template arguments that start here; the same index if none do. */
    public int pastAngles(int from) {
        int depth = 0;
        for (int at = from; is(from, "<") && at < size() && !is(at, ";") && !closes(at); at = next(at)) {
            depth += is(at, "<") ? 1 : is(at, ">") ? -1 : 0;
            if (depth == 0) {
                return at + 1;
            }
        }
        return from;
    }

    /** The index before the template arguments that end here; the same index if none do. */
    public int beforeAngles(int from) {
        int depth = 0;
        for (int at = from;
                is(from, ">") && at >= 0 && !is(at, ";") && !opens(at);
                at = Math.min(at, partner(at)) - 1) {
            depth += is(at, ">") ? 1 : is(at, "<") ? -1 : 0;
            if (depth == 0) {
                return at - 1;
            }
        }
        return from;
    }

    /** The number of items in the parentheses that open here; -1 if angle brackets or a pack leave it unclear. */
    public int arity(int open) {
        int close = partner(open);
        if (find(open + 1, close, "<") < close && find(open + 1, close, ",") < close) {
            return -1;
        }
        boolean pack = IntStream.range(open, close).anyMatch(at -> is(at, ".") && is(at + 1, "."));
        return pack
                ? -1
                : is(open + 1, "void") && close == open + 2
                        ? 0
                        : arguments(open).size();
    }

    /** The tokens of each argument in the parentheses that open here. */
    List<List<CppToken>> arguments(int open) {
        var arguments = new ArrayList<List<CppToken>>();
        int at = open + 1;
        while (at < partner(open)) {
            int end = find(at, partner(open), ",");
            arguments.add(tokens.subList(at, end));
            at = end + 1;
        }
        return arguments;
    }
}
