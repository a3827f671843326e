package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.Code;
import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Routine;
import dev.ttfleet.coordinator.sweep.inject.cpp.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Finds the stretches of each routine that go into the replay buffer. A recording takes a fixed number of instructions,
 * so a NOP in it pushes a real one out and makes a failure of its own. Where its end is unclear, it runs to the end of
 * the routine.
 */
final class Recordings {
    private record Stretch(int from, int to, boolean endShows) {}

    /**
     * A routine's recordings.
     *
     * @param staysOpen whether one goes on in the caller
     * @param recordsArgument whether one runs something that the caller passed in
     */
    private record Found(List<Stretch> stretches, boolean staysOpen, boolean recordsArgument) {}

    private static final Found NONE = new Found(List.of(), false, false);

    private final Program program;
    private final Map<Routine, Found> found = new HashMap<>();

    Recordings(Program program) {
        this.program = program;
    }

    /** Whether the token at an index lies in a recording that the routine starts, itself or through a callee. */
    boolean covers(Routine routine, int at) {
        return covers(of(routine).stretches(), at);
    }

    /** As {@link #covers}, of the recordings whose ends show in the source. */
    boolean surelyCovers(Routine routine, int at) {
        return covers(of(routine).stretches().stream().filter(Stretch::endShows).toList(), at);
    }

    /** Whether a recording is still open when a call returns. */
    boolean opens(Routine routine, Use use) {
        return program.vocabulary().recordsNext(use) || callees(routine, use).anyMatch(Found::staysOpen);
    }

    private static boolean covers(List<Stretch> stretches, int at) {
        return stretches.stream().anyMatch(it -> it.from() < at && at <= it.to());
    }

    private Stream<Found> callees(Routine routine, Use use) {
        // The recorders' own definitions hold nothing but the start of the recording.
        return program.vocabulary().recordsArguments(use)
                ? Stream.empty()
                : program.targets(routine, use).stream().map(this::of);
    }

    private Found of(Routine routine) {
        Found known = found.putIfAbsent(routine, NONE);
        if (known != null) {
            return known;
        }
        List<Use> uses = program.body(routine).uses();
        var stretches = new ArrayList<Stretch>();
        boolean staysOpen = false;
        for (Use use : uses) {
            if (use.isCall()
                    && (program.vocabulary().recordsArguments(use)
                            || callees(routine, use).anyMatch(Found::recordsArgument))) {
                stretches.add(new Stretch(use.open(), use.end(), true));
            } else if (opens(routine, use)) {
                List<Use> later =
                        uses.stream().filter(it -> it.at() > use.end()).toList();
                int length = program.vocabulary().recordsNext(use) ? length(routine, use) : -1;
                OptionalInt end = end(use, later, length);
                stretches.add(new Stretch(use.end(), end.orElse(routine.end()), end.isPresent()));
                staysOpen |= end.isEmpty() && goesOn(use, later, length);
            }
        }
        boolean recordsArgument =
                uses.stream().anyMatch(it -> covers(stretches, it.at()) && isRun(it) && routine.declares(it.name()));
        var result = new Found(stretches, staysOpen, recordsArgument);
        found.put(routine, result);
        return result;
    }

    /** A call, or a name that is the whole last argument of a recorder or a whole statement of a macro. */
    private boolean isRun(Use use) {
        Code code = use.code();
        int open = code.partner(use.at() + 1);
        return use.isCall()
                || use.statement().first() == use.at()
                || (code.is(use.at() + 1, ")") && !isInstruction(code.text(code.beforeAngles(open - 1))));
    }

    /** Counts only the instructions that are sure to be issued, so the true end is never later. */
    private static OptionalInt end(Use start, List<Use> later, int length) {
        int issued = 0;
        for (Use use : later) {
            if (isSure(start, use)) {
                boolean replays = use.name().equals("replay") && use.qualifier().equals("lltt");
                issued +=
                        isInstruction(use.name()) && use.at() == use.statement().first() ? 1 : 0;
                if (replays || (length > 0 && issued == length)) {
                    return OptionalInt.of(use.statement().last());
                }
            }
        }
        return OptionalInt.empty();
    }

    private static boolean goesOn(Use start, List<Use> later, int length) {
        List<Use> work = later.stream()
                .filter(it -> it.isCall() || isInstruction(it.name()))
                .toList();
        return work.isEmpty()
                || (length > 0
                        && work.stream()
                                .filter(it -> it.at() == it.statement().first()
                                        || it.statement().block()
                                                != start.statement().block())
                                .allMatch(it -> isInstruction(it.name()) && isSure(start, it)));
    }

    private static boolean isSure(Use start, Use use) {
        return use.statement().block() == start.statement().block()
                && use.code().token(use.at()).arm()
                        == use.code().token(start.at()).arm();
    }

    private static boolean isInstruction(String name) {
        return name.startsWith("TTI_") || (name.startsWith("TT_") && !name.startsWith("TT_OP"));
    }

    /** The second operand, if it is a number or a local constant that is one; else -1. */
    private static int length(Routine routine, Use use) {
        List<List<CppToken>> operands = use.arguments();
        if (operands.size() < 2 || operands.get(1).size() != 1) {
            return -1;
        }
        Code code = routine.code();
        String text = operands.get(1).get(0).text();
        for (int at = use.at(); at > routine.from(); at--) {
            if (code.is(at, text) && code.is(at + 1, "=")) {
                boolean constant = code.is(at - 2, "const", "constexpr") || code.is(at - 4, "const", "constexpr");
                text = constant && code.is(at + 3, ";") ? code.text(at + 2) : "";
                break;
            }
        }
        return text.matches("[1-9]\\d{0,3}") ? Integer.parseInt(text) : -1;
    }
}
