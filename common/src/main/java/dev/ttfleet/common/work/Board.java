package dev.ttfleet.common.work;

import java.util.regex.Matcher;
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

    /** What a unit runs on. All three are scheduled alike, but only a card has a health, and is reset or reserved. */
    public enum Kind {
        CARD,
        TTSIM,
        /** A seat for a unit that needs no board. */
        CPU;

        private static final Pattern CARDLESS = Pattern.compile(".+/(cpu|ttsim)[0-9]+");

        /** The kind of the board with this id. */
        public static Kind of(String id) {
            Matcher name = CARDLESS.matcher(id);
            return name.matches() ? ofType(name.group(1)) : CARD;
        }

        private static Kind ofType(String type) {
            return type.equals(Board.CPU) ? CPU : type.equals(Board.TTSIM) ? TTSIM : CARD;
        }
    }

    /** Takes an id of the form {@code HOST/cpuN}. */
    public static Board cpu(String id) {
        return new Board(id, id, id.substring(0, id.lastIndexOf('/')), CPU, "none", null, false);
    }

    public static Board cpu(String host, int number) {
        return cpu(host + "/" + CPU + number);
    }

    public static Board ttsim(String host, int number, String arch) {
        String id = host + "/" + TTSIM + number;
        return new Board(id, id, host, TTSIM, arch, null, true);
    }

    public Kind kind() {
        return Kind.ofType(type);
    }
}
