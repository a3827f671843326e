package dev.ttfleet.coordinator.sweep.inject.cpp;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** Finds the names that expressions use, and hands the blocks inside them back to be split into statements. */
final class ExpressionParser {
    private final Routine routine;
    private final Code code;
    private final ActorRole role;
    private final Vocabulary vocabulary;
    private final IntConsumer block;
    private final List<Use> uses = new ArrayList<>();
    private final List<Routine> locals = new ArrayList<>();
    private int wrappers;

    ExpressionParser(Routine routine, ActorRole role, Vocabulary vocabulary, IntConsumer block) {
        this.routine = routine;
        this.code = routine.code();
        this.role = role;
        this.vocabulary = vocabulary;
        this.block = block;
    }

    /** The thread that the wrapper at this index names, if it is one. */
    static Optional<ActorRole> wrapper(Code code, int at) {
        return code.is(at, "UNPACK", "MATH", "PACK") && code.is(at + 1, "(")
                ? Optional.of(ActorRole.valueOf(code.text(at)))
                : Optional.empty();
    }

    /** Whether a brace here holds statements, and so is no initialiser. */
    static boolean isBlock(Code code, int at) {
        int close = code.partner(at);
        return code.is(at, "{") && code.find(at + 1, close, ";", "if", "for", "while", "switch") < close;
    }

    List<Use> uses() {
        return uses.stream().sorted(Comparator.comparingInt(Use::at)).toList();
    }

    List<Routine> locals() {
        return locals;
    }

    void wrapped(Runnable parse) {
        wrappers++;
        parse.run();
        wrappers--;
    }

    void scan(int from, int end, Statement statement) {
        int at = from;
        while (at < end) {
            at = step(at, statement);
        }
    }

    private int step(int at, Statement statement) {
        Optional<ActorRole> wrapper = wrapper(code, at);
        if (wrapper.isPresent()) {
            if (wrapper.get() == role) {
                wrapped(() -> scan(at + 2, code.partner(at + 1), statement));
            }
            return code.next(at + 1);
        }
        if (code.is(at, "[")) {
            return lambda(at);
        }
        if (isBlock(code, at)) {
            statementExpression(at, statement);
            return code.next(at);
        }
        if (!code.isName(at)) {
            return at + 1;
        }
        int open = code.pastAngles(at + 1);
        boolean call = code.is(open, "(");
        if (vocabulary.ignores(code.text(at))) {
            return call ? code.next(open) : at + 1;
        }
        boolean declared = code.isName(at - 1) && at > statement.first() && !followsAMacro(at);
        if (!declared) {
            uses.add(new Use(code, at, call ? open : -1, wrappers > 0, statement));
        }
        return at + 1;
    }

    /** A macro with no semicolon on a line of its own looks like the type of a declaration. */
    private boolean followsAMacro(int at) {
        return code.token(at - 1).line() < code.token(at).line()
                && code.text(at - 1).matches("[A-Z_0-9]+");
    }

    /** The last statement gives the whole its value, so its hook goes after the statement round it. */
    private void statementExpression(int brace, Statement outer) {
        int before = uses.size();
        block.accept(brace);
        if (code.is(brace - 1, "(") && !code.isName(brace - 2)) {
            int last = code.partner(brace) - 1;
            uses.subList(before, uses.size())
                    .replaceAll(it ->
                            it.statement().last() == last && !it.statement().braces() ? it.in(outer) : it);
        }
    }

    private int lambda(int at) {
        if (code.is(at + 1, "[")) {
            return code.next(at);
        }
        if (code.isName(at - 1) || code.is(at - 1, ")", "]")) {
            return at + 1;
        }
        int brace = code.next(at);
        while (brace < code.size() && !code.is(brace, "{", ";", ",", "=", ":") && !code.closes(brace)) {
            brace = Math.max(code.next(brace), code.pastAngles(brace));
        }
        if (!code.is(brace, "{")) {
            return at + 1;
        }
        int next = code.next(brace);
        boolean declaration = code.isName(at - 2) && code.is(at - 3, "auto", "const", "&", "&&");
        if (code.is(at - 1, "=") && declaration && code.is(next, ";")) {
            String name = code.text(at - 2);
            locals.add(new Routine(
                    Routine.Kind.FUNCTION, name, "", routine.file(), code, at, brace + 1, next - 1, routine));
            uses.removeIf(it -> it.at() == at - 2);
        } else {
            block.accept(brace);
        }
        return next;
    }
}
