package dev.ttfleet.common.work;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a board is, as opposed to how it is doing.
 *
 * @param id the serial in lower case, {@code serial/asic-id} for a chip of a Galaxy, or {@code HOST/ttsimN}
 * @param type {@code n150}, {@code p150a}, {@code galaxy-wormhole} and so on
 * @param arch {@code wormhole} or {@code blackhole}
 * @param simulated whether it is ttsim, or the agent found it under another {@code system_root} than {@code /}
 */
public record Board(
        String id,
        String serial,
        String host,
        String type,
        String arch,
        @Nullable String firmware,
        boolean simulated) {
    /** The type of a board that is Tenstorrent's simulator. */
    public static final String TTSIM = "ttsim";

    private static final String CPU = "cpu";
    private static final Pattern TTSIM_ID = Pattern.compile(".+/ttsim[0-9]+");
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

    public static Board ttsim(String host, int number, String arch) {
        String id = host + "/" + TTSIM + number;
        return new Board(id, id, host, TTSIM, arch, null, true);
    }

    public boolean runsOnTtsim() {
        return type.equals(TTSIM);
    }

    /** Whether an id is a card's. Only a card has a health, and only a card is reset or reserved. */
    public static boolean namesCard(String id) {
        return !namesCpu(id) && !TTSIM_ID.matcher(id).matches();
    }
}
