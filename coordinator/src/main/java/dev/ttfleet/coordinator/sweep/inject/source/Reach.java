package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.Code;
import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Routine;
import dev.ttfleet.coordinator.sweep.inject.cpp.Statement;
import dev.ttfleet.coordinator.sweep.inject.cpp.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Follows the calls from a kernel's entry, to learn what one actor can run. */
final class Reach {
    /** A synchronisation call that the actor can reach. */
    record Call(Routine routine, Use use, SyncCalls.Answer answer) {}

    private final Program program;
    private final SyncCalls syncCalls;
    private final Recordings recordings;
    private final Set<Routine> reached = new LinkedHashSet<>();
    private final Set<Routine> recorded = new HashSet<>();
    private final Set<Routine> calledUnhooked = new HashSet<>();
    private final Set<Routine> pastStartUp = new HashSet<>();
    private final List<Call> calls = new ArrayList<>();

    /** {@code compiled} are functions that the actor runs although their calls may not show, as when the host defines a macro. */
    Reach(Program program, List<Routine> entries, List<Routine> compiled) {
        this.program = program;
        this.syncCalls = new SyncCalls(program);
        this.recordings = new Recordings(program);
        calledUnhooked.addAll(entries);
        entries.forEach(this::visit);
        var roots = new ArrayList<>(entries);
        for (Routine routine : outermostFirst(compiled)) {
            if (!reached.contains(routine)) {
                roots.add(routine);
                calledUnhooked.add(routine);
                visit(routine);
            }
        }
        roots.forEach(this::passStartUp);
    }

    /** Leaves for the end those that another of them calls, and leaves out the insides of single steps. */
    private List<Routine> outermostFirst(List<Routine> routines) {
        Set<Routine> called = routines.stream()
                .flatMap(caller ->
                        program.body(caller).uses().stream().flatMap(use -> program.targets(caller, use).stream()))
                .collect(Collectors.toSet());
        return routines.stream()
                .filter(it -> program.kernel().role().compute() || !syncCalls.isName(it.name()))
                .sorted(Comparator.comparing(called::contains))
                .toList();
    }

    private void passStartUp(Routine routine) {
        if (!program.vocabulary().startsUp(routine.name()) && reached.contains(routine) && pastStartUp.add(routine)) {
            program.body(routine)
                    .uses()
                    .forEach(use -> program.targets(routine, use).forEach(this::passStartUp));
        }
    }

    /** Whether the actor runs a routine only while it starts up. */
    boolean onlyAtStartUp(Routine routine) {
        return !pastStartUp.contains(routine);
    }

    /** In the order in which they are first reached: a call's own inside comes before it. */
    List<Call> calls() {
        return calls;
    }

    /** The further calls that only an overloaded operator leads to, where no use of it shows. */
    List<Call> behindOperators() {
        List<Routine> unreached =
                program.operators().stream().filter(it -> !reached.contains(it)).toList();
        return new Reach(program, unreached, List.of())
                .calls().stream().filter(it -> !reached.contains(it.routine())).toList();
    }

    List<Routine> routines() {
        return reached.stream().filter(it -> !it.isMacro()).toList();
    }

    /** The synchronisation calls in the {@code #if} arms of a routine that could not be parsed. */
    List<CppToken> unparsed(Routine routine) {
        List<CppToken> tokens = routine.outer() == null ? program.setAside(routine) : List.of();
        var code = new Code(tokens);
        return IntStream.range(0, code.size())
                .filter(at ->
                        code.isName(at) && code.is(code.pastAngles(at + 1), "(") && syncCalls.isName(code.text(at)))
                .mapToObj(code::token)
                .toList();
    }

    /** Why no hook may go beside a statement for the sake of a replay recording, if that is so. */
    Optional<String> recording(Routine routine, Statement statement) {
        boolean opens = program.body(routine).uses().stream()
                .anyMatch(it -> it.statement().equals(statement) && recordings.opens(routine, it));
        if (opens || recordings.surelyCovers(routine, statement.first())) {
            return Optional.of("inside a replay recording");
        }
        if (recordings.covers(routine, statement.first()) || recordings.covers(routine, statement.last())) {
            return Optional.of("after the start of a replay recording whose end does not show");
        }
        return recorded.contains(routine)
                ? Optional.of("in a function that a replay recording may call")
                : Optional.empty();
    }

    /** Whether a hook after this statement would only repeat the hooks after the routine's calls. */
    boolean repeatsCallers(Routine routine, Statement statement) {
        return !calledUnhooked.contains(routine)
                && program.body(routine).tails().contains(statement);
    }

    private void visit(Routine routine) {
        if (!reached.add(routine)) {
            return;
        }
        for (Use use : program.body(routine).uses()) {
            SyncCalls.Answer answer = syncCalls.answer(routine, use);
            Statement statement = use.statement();
            boolean hooked =
                    answer == SyncCalls.Answer.YES && statement.noHook() == null && statement.noHookAfter() == null;
            for (Routine target : program.targets(routine, use)) {
                if (recordings.covers(routine, use.at())) {
                    record(target);
                }
                if (answer != SyncCalls.Answer.YES || !syncCalls.isPrimitive(use, target)) {
                    if (!hooked) {
                        calledUnhooked.add(target);
                    }
                    visit(target);
                }
            }
            if (answer != SyncCalls.Answer.NO && !routine.isMacro()) {
                calls.add(new Call(routine, use, answer));
            }
        }
    }

    private void record(Routine routine) {
        if (recorded.add(routine)) {
            for (Use use : program.body(routine).uses()) {
                program.targets(routine, use).forEach(this::record);
            }
        }
    }
}
