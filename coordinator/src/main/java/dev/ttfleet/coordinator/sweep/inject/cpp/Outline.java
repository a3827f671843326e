package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the functions that a stretch of code defines, without looking into their bodies. */
public final class Outline {
    private static final Set<String> NOT_FUNCTIONS =
            Set.of("__attribute__", "alignas", "decltype", "noexcept", "throw", "_Pragma", "asm", "__asm__");

    private final String file;
    private final Code code;
    private final @Nullable Routine outer;
    private final List<Routine> routines = new ArrayList<>();
    private final Set<String> classes = new HashSet<>();
    private final Set<String> defaulted = new HashSet<>();

    public Outline(String file, Code code, int from, int end, @Nullable Routine outer) {
        this.file = file;
        this.code = code;
        this.outer = outer;
        scope(from, end, "", false);
    }

    public List<Routine> routines() {
        return routines;
    }

    public Set<String> classes() {
        return classes;
    }

    /** The functions that are declared, or defined, with a default argument. */
    public Set<String> defaulted() {
        return defaulted;
    }

    public static Routine macro(String file, List<CppToken> define) {
        var code = new Code(define);
        boolean takesArguments =
                code.is(1, "(") && code.token(1).from() == code.token(0).to();
        int from = takesArguments ? code.next(1) : 1;
        return new Routine(Routine.Kind.MACRO, code.text(0), "", file, code, 1, from, code.size(), null);
    }

    private void scope(int from, int end, String name, boolean inClass) {
        int head = from;
        for (int at = from; at < end; at = code.next(at)) {
            if (code.is(at, ";") || (code.is(at, ":") && code.is(at - 1, "public", "private", "protected"))) {
                head = at + 1;
            } else if (code.is(at, "{") && definition(head, at, name, inClass)) {
                head = code.next(at);
            } else if (code.is(at, "(") && code.find(at + 1, code.partner(at), "=") < code.partner(at)) {
                defaulted.add(code.text(at - 1));
            }
        }
    }

    /** Returns false for braces that are only a part of the declaration. */
    private boolean definition(int head, int brace, String scope, boolean inClass) {
        int start = head;
        int template = code.find(start, brace, "template");
        while (template < brace) {
            start = code.pastAngles(template + 1);
            template = code.is(start, "template") ? start : brace;
        }
        int close = code.partner(brace);
        if (code.find(start, brace, "namespace") < brace || code.is(brace - 2, "extern")) {
            scope(brace + 1, close, code.is(brace - 2, "extern") ? scope : code.text(brace - 1), false);
            return true;
        }
        int operator = code.find(start, brace, Routine.OPERATOR);
        int equals = code.find(start, brace, "=");
        int name = code.is(brace - 1, "MAIN") ? brace - 1 : operator < brace ? operator : functionName(start, brace);
        if (equals < operator) {
            if (code.is(equals + 1, "[") && code.isName(equals - 1)) {
                add(code.text(equals - 1), scope, inClass, equals, brace);
            }
            return false;
        }
        if (name < 0) {
            type(start, brace);
            return true;
        }
        if (code.find(name, brace, ":") < brace && !code.is(brace - 1, ")", "}", ".")) {
            return false;
        }
        int qualifier = name - (code.is(name - 1, "~") ? 2 : 1);
        String owner = code.is(qualifier, "::") ? code.text(code.beforeAngles(qualifier - 1)) : scope;
        add(code.text(name), owner, inClass || classes.contains(owner), head, brace);
        return true;
    }

    /** The last name before parentheses, since macros and template arguments in front may have some too. */
    private int functionName(int start, int brace) {
        int name = -1;
        for (int at = start; at < brace; at = code.next(at)) {
            if (name >= 0 && code.is(at, ":", "->", "requires")) {
                break;
            }
            int before = code.beforeAngles(at - 1);
            if (code.is(at, "class", "struct", "union", "enum")) {
                name = -1;
            } else if (code.is(at, "(") && code.isName(before) && !NOT_FUNCTIONS.contains(code.text(before))) {
                name = before;
            }
        }
        return name;
    }

    private void type(int start, int brace) {
        int keyword = code.find(start, brace, "class", "struct", "union", "enum");
        if (keyword < brace && !code.is(keyword, "enum")) {
            int end = code.find(keyword, brace, ":", "<", "final");
            String name = code.text(end - 1);
            classes.add(name);
            scope(brace + 1, code.partner(brace), name, true);
        }
    }

    private void add(String name, String scope, boolean method, int head, int brace) {
        Routine.Kind kind = method ? Routine.Kind.METHOD : Routine.Kind.FUNCTION;
        routines.add(new Routine(kind, name, scope, file, code, head, brace + 1, code.next(brace) - 1, outer));
    }
}
