package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.yaml.Value;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The environment variables that a job may set. */
public final class Variables {
    private static final Set<String> RESERVED =
            Set.of("TTFLEET_HOST", "TTFLEET_BOARD", "TTFLEET_PCI", "TT_VISIBLE_DEVICES");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,199}");

    /** Linux refuses an argument or a variable of 128 KiB. */
    private static final int MAX_BYTES = 100_000;

    private Variables() {}

    /** Refuses, at {@code where}, a name that a shell cannot hold or that tells a test its board. */
    public static void checkName(String name, Value where) {
        if (!NAME.matcher(name).matches()) {
            throw where.refuse("is not the name of a variable; use letters, digits and _, and start with no digit");
        }
        if (RESERVED.contains(name)) {
            throw where.refuse("is set by ttfleet for each board; remove it, and choose boards in the boards section");
        }
    }

    static Map<String, String> read(Value section) {
        var env = new TreeMap<String, String>();
        section.entries().forEach((name, value) -> {
            checkName(name, value);
            env.put(name, value(value));
        });
        return env;
    }

    /** A shell command. */
    static String command(Value value) {
        String command = value(value);
        if (command.isBlank()) {
            throw value.refuse("is empty; give it a command");
        }
        return command;
    }

    /** A variable's value. */
    public static String value(Value value) {
        String text = value.text();
        if (text.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw value.refuse("is longer than the limit of 100,000 bytes; move it to a file in the repository");
        }
        return text;
    }
}
