package dev.ttfleet.common.work;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a board is, as opposed to how it is doing.
 *
 * @param id the serial in lower case, or {@code serial/asic-id} for a chip of a Galaxy
 * @param type {@code n150}, {@code p150a}, {@code galaxy-wormhole} and so on
 * @param arch {@code wormhole} or {@code blackhole}
 * @param simulated whether the agent found it under another {@code system_root} than {@code /}
 */
public record Board(
        String id,
        String serial,
        String host,
        String type,
        String arch,
        @Nullable String firmware,
        boolean simulated) {
    private static final String CPU = "cpu";
    private static final Pattern CPU_ID = Pattern.compile(".+/cpu[0-9]+");

    /** A seat for a unit that needs no board. It is scheduled like one, and has the id {@code HOST/cpuN}. */
    public static Board cpu(String host, int number) {
        return cpu(host + "/" + CPU + number);
    }

    public static Board cpu(String id) {
        return new Board(id, id, id.substring(0, id.lastIndexOf('/')), CPU, "none", null, false);
    }

    public static boolean namesCpu(String id) {
        return CPU_ID.matcher(id).matches();
    }

    public boolean standsForCpu() {
        return type.equals(CPU);
    }
}
