package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function, a named lambda or a macro: code that runs where its name is used.
 *
 * @param scope the class or innermost namespace that it belongs to; empty for none
 * @param head the index of the first token of its declaration
 * @param from the index of its body's first token
 * @param end the index just past its body's last token
 * @param outer the routine that it is declared in, if any
 */
public record Routine(
        Kind kind,
        String name,
        String scope,
        String file,
        Code code,
        int head,
        int from,
        int end,
        @Nullable Routine outer) {
    /** The name of every overloaded operator. */
    public static final String OPERATOR = "operator";

    public enum Kind {
        FUNCTION,
        METHOD,
        MACRO
    }

    public boolean isMacro() {
        return kind == Kind.MACRO;
    }

    /** Whether a word stands in the declaration, before the body. */
    public boolean declares(String word) {
        return IntStream.range(head, from).anyMatch(at -> code.is(at, word));
    }

    /** The number of its parameters; -1 if that is unclear. */
    public int arity() {
        return code.places(name).stream()
                .filter(at -> head <= at && at < from && code.is(at + 1, "("))
                .map(at -> code.arity(at + 1))
                .findFirst()
                .orElse(-1);
    }

    /** The index after the colon that starts a constructor's initialisers; the body's brace if it has none. */
    int initialisers() {
        return name.equals(scope) ? Math.min(from - 1, code.find(head, from - 1, ":") + 1) : from - 1;
    }

    /** The line of its body's opening brace. */
    public int firstLine() {
        return code.token(from - 1).line();
    }

    public int lastLine() {
        return Math.max(firstLine(), code.token(end).line());
    }

    public Routine outermost() {
        return outer == null ? this : outer.outermost();
    }
}
