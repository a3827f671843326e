package dev.ttfleet.coordinator.sweep.inject.cpp;

/**
 * A C++ token.
 *
 * @param text one character for each byte, without line continuations
 * @param from the byte offset of its start
 * @param to the byte offset just past it
 * @param arm the innermost {@code #if} arm that holds it; 0 outside any, and before {@link Arms} has seen it
 */
public record CppToken(Kind kind, String text, int from, int to, int line, int arm) {
    public enum Kind {
        NAME,
        NUMBER,
        QUOTED,
        PUNCTUATION,
        /** The {@code #} that starts a directive. */
        DIRECTIVE,
        /** An empty token at the end of a directive's line. */
        END
    }

    CppToken in(int inner) {
        return new CppToken(kind, text, from, to, line, inner);
    }
}
