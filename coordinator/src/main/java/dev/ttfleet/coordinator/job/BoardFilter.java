package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Board;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job file's {@code boards} section: which boards the job may use, and how many each unit takes.
 *
 * @param type a whole type, or one without its revision letter: {@code p150} takes a {@code p150a}
 * @param max the most boards to use; null for all
 * @param count the boards of one host that each unit takes, or {@link #NO_BOARD} or {@link #WHOLE_HOST}
 */
public record BoardFilter(
        @Nullable String arch,
        @Nullable String type,
        @Nullable Integer max,
        Map<String, String> labels,
        int count) {
    /** Each unit takes one of a host's CPU seats. */
    public static final int NO_BOARD = 0;

    public static final int WHOLE_HOST = -1;
    public static final BoardFilter ANY = new BoardFilter(null, null, null, Map.of(), 1);

    public BoardFilter {
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public boolean matches(Board board, Map<String, String> hostLabels) {
        return board.kind() == kind()
                && (arch == null || arch.equals(board.arch()))
                && (type == null || board.type().startsWith(type))
                && hostLabels.entrySet().containsAll(labels.entrySet());
    }

    /** The one kind of seat that the job runs on. */
    public Board.Kind kind() {
        return count == NO_BOARD ? Board.Kind.CPU : wantsTtsim() ? Board.Kind.TTSIM : Board.Kind.CARD;
    }

    /** Whether a unit may take more than one board. */
    public boolean takesSeveral() {
        return count > 1 || count == WHOLE_HOST;
    }

    /** Only a job that asks for ttsim gets it, since its results are not a card's. */
    public boolean wantsTtsim() {
        return Board.TTSIM.equals(type);
    }
}
