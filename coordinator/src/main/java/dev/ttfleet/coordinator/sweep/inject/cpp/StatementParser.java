package dev.ttfleet.coordinator.sweep.inject.cpp;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits a routine's body into statements. It accepts any tokens, and marks what it cannot vouch for. */
public final class StatementParser {
    private static final String IN_A_CONDITION = "in the head of an if, for or switch";

    /** How the code in front bears on a statement. */
    private enum Position {
        FREE,
        /** The body of a control statement, with no braces. */
        GOVERNED,
        /** After a macro or a directive, which may hide a control statement's head. */
        UNSURE
    }

    private final Routine routine;
    private final Code code;
    private final ActorRole role;
    private final ExpressionParser expressions;
    private final List<Statement> statements = new ArrayList<>();
    private Set<Statement> tails = Set.of();
    private int block;
    private int blocks;

    private StatementParser(Routine routine, ActorRole role, Vocabulary vocabulary) {
        this.routine = routine;
        this.code = routine.code();
        this.role = role;
        this.expressions = new ExpressionParser(routine, role, vocabulary, this::nested);
    }

    public static Body parse(Routine routine, ActorRole role, Vocabulary vocabulary) {
        var parser = new StatementParser(routine, role, vocabulary);
        int brace = routine.from() - 1;
        parser.expressions.scan(
                routine.initialisers(),
                brace,
                new Statement(routine.initialisers(), brace - 1, 0, false, "among a constructor's initialisers", null));
        parser.sequence(routine.from(), routine.end(), Position.FREE);
        return new Body(parser.expressions.uses(), parser.statements, parser.tails, parser.expressions.locals());
    }

    private void nested(int brace) {
        int outer = block;
        Set<Statement> before = tails;
        block = ++blocks;
        sequence(brace + 1, code.partner(brace), Position.FREE);
        block = outer;
        tails = before;
    }

    private void sequence(int from, int end, Position first) {
        int at = from;
        while (at < end) {
            at = statement(at, end, at == from ? first : Position.FREE);
        }
    }

    /** Returns the index after the statement. */
    private int statement(int at, int end, Position position) {
        if (at >= end) {
            return end;
        }
        return switch (code.text(at)) {
            case ";" -> at + 1;
            case "{" -> {
                sequence(at + 1, code.partner(at), Position.FREE);
                yield code.next(at);
            }
            case "if" -> conditional(at, end, position);
            case "while", "for", "switch", "do" -> loop(at, end, position);
            case "else" -> governed(at + 1, end);
            case "case", "default" -> statement(code.find(at, end, ":") + 1, end, position);
            case "_Pragma" -> statement(code.next(at + 1), end, position);
            default -> plain(at, end, position);
        };
    }

    private int governed(int at, int end) {
        int outer = block;
        block = ++blocks;
        tails = Set.of();
        int next = statement(at, end, Position.GOVERNED);
        block = outer;
        return next;
    }

    private int conditional(int at, int end, Position position) {
        int open = code.is(at + 1, "constexpr") ? at + 2 : at + 1;
        int next = governed(code.next(open), end);
        var both = new HashSet<>(tails);
        if (next < end && code.is(next, "else")) {
            next = governed(next + 1, end);
            both.addAll(tails);
        }
        expressions.scan(open, code.next(open), add(at, next, position, null, IN_A_CONDITION));
        tails = both;
        return next;
    }

    /** A hook after a polling loop directly follows the last poll. */
    private int loop(int at, int end, Position position) {
        boolean bodyFirst = code.is(at, "do");
        int next = governed(bodyFirst ? at + 1 : code.next(at + 1), end);
        int open = bodyFirst ? next + 1 : at + 1;
        String noHook = null;
        if (bodyFirst) {
            next = Math.min(end, code.next(open) + 1);
            noHook = code.is(next - 1, ";") ? null : "in a statement whose end cannot be found";
        }
        String noHookAfter = code.is(at, "for", "switch") ? IN_A_CONDITION : null;
        Statement statement = add(at, next, position, noHook, noHookAfter);
        expressions.scan(open, code.next(open), statement);
        tails = Set.of(statement);
        return next;
    }

    private int plain(int at, int end, Position position) {
        if (code.is(at, "[") && code.is(at + 1, "[")) {
            return code.is(code.next(at), "{", "if")
                    ? statement(code.next(at), end, position)
                    : simple(at, end, position);
        }
        if (code.isName(at) && code.is(at + 1, ":")) {
            return statement(at + 2, end, position);
        }
        Optional<ActorRole> wrapper = ExpressionParser.wrapper(code, at);
        int next = code.is(at + 1, "(") ? code.next(at + 1) : at + 1;
        if (wrapper.isPresent() && (wrapper.get() != role || code.is(next - 2, ";", "}"))) {
            if (wrapper.get() == role) {
                expressions.wrapped(() -> sequence(at + 2, next - 1, position));
            }
            return code.is(next, ";") ? next + 1 : next;
        }
        if (isLoneMacro(at, next)) {
            expressions.scan(at, next, add(at, next, position, "in a macro that is used without a semicolon", null));
            return code.is(next, "{") ? governed(next, end) : statement(next, end, Position.UNSURE);
        }
        return simple(at, end, position);
    }

    private boolean isLoneMacro(int at, int next) {
        if (!code.isName(at) || code.is(at, "decltype", "alignas", "__attribute__", "struct", "union", "enum")) {
            return false;
        }
        if (next > at + 1) {
            return code.is(next, "{") || (code.token(next).kind() == CppToken.Kind.NAME && !code.is(next, "and", "or"));
        }
        return code.is(next, "if", "for", "while", "do", "switch", "return")
                || ExpressionParser.wrapper(code, next).isPresent()
                || ExpressionParser.isBlock(code, next);
    }

    private int simple(int at, int end, Position position) {
        int last = code.find(at, end, ";");
        int next = Math.min(end, last + 1);
        String noHook = last < end ? null : "in a statement whose end cannot be found";
        if (position == Position.GOVERNED
                && ExpressionParser.wrapper(code, at).isPresent()
                && (code.find(at + 2, last, ";") < code.partner(at + 1) || code.is(at + 2, "if"))) {
            noHook = "in a wrapper of several statements, under a condition or loop that has no braces";
        }
        boolean leaves = code.is(at, "return", "co_return", "throw", "break", "continue", "goto");
        Statement statement = add(at, next, position, noHook, leaves ? "in a statement that jumps or returns" : null);
        if (code.is(at, "struct", "class") && code.find(at, last, "{") < code.find(at, last, "=")) {
            expressions.locals().addAll(new Outline(routine.file(), code, at, next, routine).routines());
        } else {
            expressions.scan(at, last, statement);
        }
        tails = Set.of(statement);
        return next;
    }

    private Statement add(int at, int next, Position position, @Nullable String noHook, @Nullable String noHookAfter) {
        int arm = code.token(at).arm();
        boolean unsure =
                position == Position.UNSURE || (arm != code.token(at - 1).arm() && !code.is(at - 1, "{", "}"));
        // "if (c) #ifdef A f(); #else g(); #endif" reads as if g() followed the if.
        boolean braces =
                position == Position.GOVERNED || (unsure && !declares(at, next) && mayBeGoverned(at, position));
        String problem = arm == code.token(next - 1).arm() ? noHook : "in a statement that an #if arm cuts in two";
        var statement = new Statement(at, next - 1, block, braces, problem, noHookAfter);
        statements.add(statement);
        return statement;
    }

    private boolean mayBeGoverned(int at, Position position) {
        int before = code.token(at - 1).arm();
        return position == Position.UNSURE
                || statements.stream().anyMatch(it -> it.braces() && it.last() == at - 1 && before != 0);
    }

    /** Braces would end the life of what it declares. */
    private boolean declares(int from, int next) {
        int at = ExpressionParser.wrapper(code, from).isPresent() ? from + 2 : from;
        while (at < next && (code.is(at, "::") || (code.isName(at) && code.is(code.pastAngles(at + 1), "::")))) {
            at = code.is(at, "::") ? at + 1 : code.pastAngles(at + 1);
        }
        int after = code.pastAngles(at + 1);
        return code.is(at, "[") || (code.isName(at) && (code.isName(after) || code.is(after, "*", "&", "&&", "[")));
    }
}
