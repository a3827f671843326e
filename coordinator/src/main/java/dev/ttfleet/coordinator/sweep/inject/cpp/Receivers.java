package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out the type that a method is called on, from the declarations in the same file. */
public final class Receivers {
    /** Stands for every type in namespace {@code std}. */
    public static final String STANDARD = "std";

    private final Vocabulary vocabulary;
    private final Map<String, List<Routine>> routinesByFile;
    private final Set<String> classes;

    public Receivers(Vocabulary vocabulary, Map<String, List<Routine>> routinesByFile, Set<String> classes) {
        this.vocabulary = vocabulary;
        this.routinesByFile = routinesByFile;
        this.classes = classes;
    }

    /** Empty where the source does not show it, as for a template's parameter. */
    public Optional<String> typeOf(Routine caller, Use use) {
        Code code = use.code();
        int receiver = receiver(use);
        if (code.is(receiver, "this")) {
            return Optional.of(caller.outermost().scope());
        }
        if (code.is(receiver, ")", "}")) {
            return known(code, code.beforeAngles(code.partner(receiver) - 1), false);
        }
        return declaredType(caller, receiver, code.is(use.link() - 1, "]") || code.is(use.link(), "->"));
    }

    /** The type of the name itself, if it is a variable whose declaration shows one. */
    public Optional<String> typeOfVariable(Routine caller, Use use) {
        return declaredType(caller, use.at(), true);
    }

    private Optional<String> declaredType(Routine caller, int variable, boolean element) {
        Code code = caller.code();
        int name = declaration(caller, variable);
        if (name < 0) {
            return Optional.empty();
        }
        int type = typeBefore(code, name);
        if (code.is(type, "auto") && code.is(name + 1, "=")) {
            int open = code.find(name, code.size(), "(", "{", ";");
            return code.is(open, ";") ? Optional.empty() : known(code, code.beforeAngles(open - 1), false);
        }
        return known(code, type, element);
    }

    /** Whether the same receiver elsewhere gets a call that only a synchronising object has. */
    public boolean synchronisesElsewhere(Use use) {
        Code code = use.code();
        int receiver = receiver(use);
        return code.isName(receiver)
                && code.places(code.text(receiver)).stream()
                        .map(at -> code.is(at + 1, "[") ? code.next(at + 1) : at + 1)
                        .anyMatch(at -> code.is(at, ".", "->")
                                && vocabulary.named(code.text(at + 1)).stream()
                                        .anyMatch(
                                                it -> it.method() && it.scope().isEmpty()));
    }

    public boolean isVariable(Routine caller, Use use) {
        return declaration(caller, use.at()) >= 0;
    }

    private static int receiver(Use use) {
        int at = use.link() - 1;
        while (use.code().is(at, "]")) {
            at = use.code().partner(at) - 1;
        }
        return at;
    }

    /** The nearest one before it in its routine, or else one outside any routine. -1 if there is none. */
    private int declaration(Routine caller, int use) {
        Code code = caller.code();
        String name = code.text(use);
        List<Integer> declarations = code.places(name).stream()
                .filter(at -> code.isName(at) && typeBefore(code, at) >= 0)
                .toList();
        List<Routine> routines = routinesByFile.getOrDefault(caller.file(), List.of());
        return declarations.stream()
                .filter(at -> caller.outermost().head() <= at && at <= use)
                .max(Integer::compare)
                .or(() -> declarations.stream()
                        .filter(at -> routines.stream().noneMatch(it -> it.head() <= at && at < it.end()))
                        .findFirst())
                .orElse(-1);
    }

    /** The index of the type's name if this name is being declared, or else -1. */
    private static int typeBefore(Code code, int name) {
        if (!code.is(name + 1, ";", "=", "(", "{", ",", ")", "[", ":")) {
            return -1;
        }
        int at = name - 1;
        if (code.is(at, ",") && code.is(name + 1, "(", "{") && code.is(at - 1, ")", "}")) {
            return typeBefore(code, code.partner(at - 1) - 1);
        }
        while (code.is(at, "&", "*", "&&", "const", "volatile", "tt_l1_ptr")) {
            at--;
        }
        at = code.beforeAngles(at);
        return code.isName(at) ? at : -1;
    }

    /**
     * The type that is named at an index, through the file's aliases.
     *
     * @param element whether the receiver is an element of a container of this type
     */
    private Optional<String> known(Code code, int type, boolean element) {
        int at = type;
        for (int aliases = 0; aliases < 8 && code.isName(at); aliases++) {
            String name = code.text(at);
            if (code.is(at - 1, "::") && code.is(at - 2, STANDARD)) {
                if (!element) {
                    return Optional.of(STANDARD);
                }
                return known(code, code.beforeAngles(code.find(at, code.pastAngles(at + 1) - 1, ",") - 1), false);
            }
            if (vocabulary.isType(name) || classes.contains(name)) {
                return Optional.of(name);
            }
            at = code.places(name).stream()
                    .filter(it -> code.is(it - 1, "using") && code.is(it + 1, "="))
                    .map(it -> code.beforeAngles(code.find(it, code.size(), ";") - 1))
                    .findFirst()
                    .orElse(-1);
        }
        return Optional.empty();
    }
}
