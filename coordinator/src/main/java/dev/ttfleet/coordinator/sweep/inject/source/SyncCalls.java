package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.Receivers;
import dev.ttfleet.coordinator.sweep.inject.cpp.Routine;
import dev.ttfleet.coordinator.sweep.inject.cpp.Use;
import dev.ttfleet.coordinator.sweep.inject.cpp.Vocabulary;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a use of a name synchronises one actor. */
final class SyncCalls {
    enum Answer {
        NO,
        YES,
        /** A method that synchronises on some types, with a receiver whose type does not show. */
        UNKNOWN_RECEIVER
    }

    private final Program program;
    private final ActorRole role;
    private final Map<Routine, Boolean> macros = new HashMap<>();

    SyncCalls(Program program) {
        this.program = program;
        this.role = program.kernel().role();
    }

    Answer answer(Routine caller, Use use) {
        boolean alias = caller.isMacro() && use.end() == caller.end() - 1;
        List<Vocabulary.Term> terms = use.isCall() || alias ? fitting(use) : List.of();
        Optional<String> type =
                use.isMethod() && !terms.isEmpty() ? program.receivers().typeOf(caller, use) : Optional.empty();
        for (Vocabulary.Term term : terms) {
            if (!use.isMethod() || term.scope().isEmpty() || type.equals(Optional.of(term.scope()))) {
                return isFor(term, use) ? Answer.YES : Answer.NO;
            }
        }
        if (!type.equals(Optional.of(Receivers.STANDARD)) && terms.stream().anyMatch(it -> isFor(it, use))) {
            // A class of the kernel's own may extend or wrap a buffer.
            if (program.receivers().synchronisesElsewhere(use)) {
                return Answer.YES;
            }
            return type.isEmpty() ? Answer.UNKNOWN_RECEIVER : Answer.NO;
        }
        boolean macro = program.targets(caller, use).stream().anyMatch(it -> it.isMacro() && synchronises(it));
        return macro ? Answer.YES : Answer.NO;
    }

    /** Whether a call is one step, with nothing inside it that deserves a site of its own. */
    boolean isPrimitive(Use use, Routine target) {
        return fitting(use).stream().anyMatch(Vocabulary.Term::builtIn)
                && (!role.compute() || program.isFirmware(target.file()));
    }

    boolean isName(String text) {
        return program.vocabulary().named(text).stream()
                .anyMatch(it -> it.roles().contains(role));
    }

    private List<Vocabulary.Term> fitting(Use use) {
        return program.vocabulary().named(use.name()).stream()
                .filter(it -> it.fits(use))
                .toList();
    }

    /** A wrapper names the thread, and so does the {@code #ifdef} round each body of a tt-llk test. */
    private boolean isFor(Vocabulary.Term term, Use use) {
        boolean named = use.wrapped() || (program.llkTest() && term.builtIn());
        return term.roles().contains(role) || (named && term.roles().stream().anyMatch(ActorRole::compute));
    }

    private boolean synchronises(Routine macro) {
        Boolean known = macros.putIfAbsent(macro, false);
        if (known != null) {
            return known;
        }
        boolean found = program.body(macro).uses().stream().anyMatch(it -> answer(macro, it) == Answer.YES);
        macros.put(macro, found);
        return found;
    }
}
