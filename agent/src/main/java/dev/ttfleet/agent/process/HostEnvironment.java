package dev.ttfleet.agent.process;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The part of the agent's own environment that commands may see. */
public final class HostEnvironment {
    private static final Set<String> ALWAYS = Set.of("PATH", "HOME", "USER", "LANG", "LANGUAGE");

    private HostEnvironment() {}

    /** {@code PATH}, {@code HOME}, {@code USER}, the locale and the variables in {@code passEnv}. */
    public static Map<String, String> filter(Map<String, String> own, Collection<String> passEnv) {
        var kept = new HashMap<>(own);
        kept.keySet().removeIf(name -> !ALWAYS.contains(name) && !name.startsWith("LC_") && !passEnv.contains(name));
        return kept;
    }
}
