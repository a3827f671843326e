package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.List;

/**
 * A name that a routine calls, or only mentions, as when it passes a lambda on.
 *
 * @param at the name's index
 * @param open the index of the arguments' parenthesis; -1 for a mention
 * @param wrapped whether it stands inside this thread's own {@code UNPACK}, {@code MATH} or {@code PACK}
 */
public record Use(Code code, int at, int open, boolean wrapped, Statement statement) {
    public String name() {
        return code.text(at);
    }

    public boolean isCall() {
        return open >= 0;
    }

    /** The index of its last token. */
    public int end() {
        return isCall() ? code.partner(open) : at;
    }

    public boolean isMethod() {
        return code.is(link(), ".", "->");
    }

    /** The name before its {@code ::}, or empty. */
    public String qualifier() {
        int before = code.beforeAngles(link() - 1);
        return code.is(link(), "::") && code.isName(before) ? code.text(before) : "";
    }

    /** The index of the token that joins it to a receiver or a qualifier, if it has one. */
    int link() {
        return at - (code.is(at - 1, "template") ? 2 : 1);
    }

    public List<List<CppToken>> arguments() {
        return isCall() ? code.arguments(open) : List.of();
    }

    Use in(Statement other) {
        return new Use(code, at, open, wrapped, other);
    }
}
