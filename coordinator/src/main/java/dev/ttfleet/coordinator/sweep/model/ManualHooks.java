package dev.ttfleet.coordinator.sweep.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hooks that the user placed, which are driven by rewriting their {@code #define} lines. */
public record ManualHooks(List<Hooked> hooked, List<HookedFile> files) implements Instrumentation {
    private static final String THREAD = "NOP_THREAD";

    /**
     * An actor and its hooks.
     *
     * @param positions a position's index is the value of its define
     */
    public record Hooked(Actor actor, List<String> positions) {}

    /** A kernel's defines, and the hash of the text that they were found in. */
    public record HookedFile(String path, String sha256, List<Define> defines) {
        /** The macros that an actor in this role needs and the file does not define. */
        public List<String> lacks(ActorRole role) {
            return macros(role).stream()
                    .filter(macro -> defines.stream().noneMatch(it -> it.macro().equals(macro)))
                    .toList();
        }
    }

    /** The bytes that hold a macro's value. */
    public record Define(String macro, int offset, int length) {}

    @Override
    public String kind() {
        return "manual";
    }

    @Override
    public boolean mayBeCompiledOut() {
        return false;
    }

    @Override
    public boolean supportsTimedWait() {
        return false;
    }

    @Override
    public Optional<String> obstacleToCores() {
        return Optional.of("needs hooks: auto, since hand-placed hooks cannot be confined to one core");
    }

    @Override
    public List<Actor> actors() {
        return hooked.stream().map(Hooked::actor).toList();
    }

    @Override
    public List<NamedDelay> delays() {
        return hooked.stream()
                .flatMap(it -> it.positions().stream()
                        .map(position -> NamedDelay.at(it.actor().name(), position)))
                .toList();
    }

    /** Two threads of one compute kernel share one {@code NOP_COUNT}. */
    @Override
    public boolean combine(Actor one, Actor other) {
        return !one.file().equals(other.file()) || !prefix(one.role()).equals(prefix(other.role()));
    }

    /** The macros of a file that these delays set. The others are 0. */
    public Map<String, Integer> values(HookedFile file, List<NamedDelay> delays) {
        var values = new HashMap<String, Integer>();
        for (Hooked each : hooked) {
            Actor actor = each.actor();
            for (NamedDelay delay : delays) {
                if (actor.name().equals(delay.actor()) && actor.file().equals(file.path())) {
                    values.put(prefix(actor.role()) + "NOP_COUNT", delay.count());
                    values.put(
                            prefix(actor.role()) + "NOP_POS", each.positions().indexOf(delay.position()));
                    if (actor.role().compute()) {
                        values.put(THREAD, actor.role().thread());
                    }
                }
            }
        }
        return values;
    }

    private static List<String> macros(ActorRole role) {
        return role.compute()
                ? List.of("NOP_COUNT", THREAD, "NOP_POS")
                : List.of(prefix(role) + "NOP_COUNT", prefix(role) + "NOP_POS");
    }

    private static String prefix(ActorRole role) {
        return switch (role) {
            case UNPACK, MATH, PACK -> "";
            case READER -> "R_";
            case WRITER -> "W_";
        };
    }
}
