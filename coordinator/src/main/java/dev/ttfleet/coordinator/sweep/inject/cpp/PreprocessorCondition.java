package dev.ttfleet.coordinator.sweep.inject.cpp;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Works out an {@code #if} as far as the actor's processor settles it. Whatever depends on another macro is unknown,
 * which is an empty value.
 */
public final class PreprocessorCondition {
    private static final OptionalLong UNKNOWN = OptionalLong.empty();

    private final Map<String, Long> defined = new HashMap<>();
    private final Set<String> undefined = new HashSet<>();

    public PreprocessorCondition(Kernel kernel, boolean llkTest) {
        for (ActorRole thread : List.of(ActorRole.UNPACK, ActorRole.MATH, ActorRole.PACK)) {
            boolean own = thread == kernel.role();
            set("LLK_TRISC_" + thread, own && llkTest);
            if (!own || !llkTest) {
                set("TRISC_" + thread, own);
                set("UCK_CHLKC_" + thread, own);
            }
        }
        set("LLK_TRISC_ISOLATE_SFPU", false);
        set("ARCH_QUASAR", false);
        if (kernel.role().compute()) {
            defined.put("COMPILE_FOR_TRISC", (long) kernel.role().thread());
        } else {
            set("COMPILE_FOR_TRISC", false);
        }
        if (kernel.role().compute() || kernel.processor() != null) {
            set("COMPILE_FOR_BRISC", "brisc".equals(kernel.processor()));
            set("COMPILE_FOR_NCRISC", "ncrisc".equals(kernel.processor()));
        }
    }

    private void set(String macro, boolean on) {
        if (on) {
            defined.put(macro, 1L);
        } else {
            undefined.add(macro);
        }
    }

    /** Of a directive that starts an arm, given without its {@code #}: 1, 0 or unknown. */
    OptionalLong of(Code directive) {
        return switch (directive.text(0)) {
            case "else" -> truth(true);
            case "ifdef", "elifdef" -> isDefined(directive.text(1));
            case "ifndef", "elifndef" -> not(isDefined(directive.text(1)));
            default -> not(not(value(directive, 1, directive.size())));
        };
    }

    private OptionalLong value(Code code, int from, int end) {
        if (code.find(from, end, "?") < end) {
            return UNKNOWN;
        }
        for (String operator : List.of("||", "&&", "==", "!=")) {
            int at = code.find(from, end, operator);
            if (at < end) {
                boolean plain =
                        operator.equals("||") || operator.equals("&&") || code.find(at + 1, end, "==", "!=") == end;
                return plain ? apply(operator, value(code, from, at), value(code, at + 1, end)) : UNKNOWN;
            }
        }
        if (code.is(from, "!")) {
            return not(value(code, from + 1, end));
        }
        if (code.is(from, "(") && code.next(from) == end) {
            return value(code, from + 1, end - 1);
        }
        if (code.is(from, "defined") && code.next(from + 1) == end) {
            return isDefined(code.text(code.is(from + 1, "(") ? from + 2 : from + 1));
        }
        return end == from + 1 ? atom(code.text(from)) : UNKNOWN;
    }

    private static OptionalLong apply(String operator, OptionalLong left, OptionalLong right) {
        if (operator.equals("||")) {
            return not(apply("&&", not(left), not(right)));
        }
        if (operator.equals("&&") && (left.equals(truth(false)) || right.equals(truth(false)))) {
            return truth(false);
        }
        if (left.isEmpty() || right.isEmpty()) {
            return UNKNOWN;
        }
        return truth(operator.equals("&&") || left.equals(right) == operator.equals("=="));
    }

    private OptionalLong atom(String text) {
        Long value = defined.get(text);
        if (value != null) {
            return OptionalLong.of(value);
        }
        if (undefined.contains(text) || text.equals("false") || text.equals("true")) {
            return truth(text.equals("true"));
        }
        return text.matches("0|[1-9]\\d{0,8}") ? OptionalLong.of(Long.parseLong(text)) : UNKNOWN;
    }

    private OptionalLong isDefined(String macro) {
        return defined.containsKey(macro) || undefined.contains(macro) ? truth(defined.containsKey(macro)) : UNKNOWN;
    }

    private static OptionalLong not(OptionalLong value) {
        return value.isEmpty() ? value : truth(value.getAsLong() == 0);
    }

    private static OptionalLong truth(boolean value) {
        return OptionalLong.of(value ? 1 : 0);
    }
}
