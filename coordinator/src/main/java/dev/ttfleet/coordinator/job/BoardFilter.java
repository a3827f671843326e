package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Board;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job file's {@code boards} section: which boards the job may use.
 *
 * @param type a whole type, or one without its revision letter: {@code p150} takes a {@code p150a}
 * @param max the most boards to use; null for all
 */
public record BoardFilter(
        @Nullable String arch,
        @Nullable String type,
        @Nullable Integer max,
        Map<String, String> labels) {
    public static final BoardFilter ANY = new BoardFilter(null, null, null, Map.of());

    public BoardFilter {
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public boolean matches(Board board, Map<String, String> hostLabels) {
        return (arch == null || arch.equals(board.arch()))
                && (type == null || board.type().startsWith(type))
                && hostLabels.entrySet().containsAll(labels.entrySet());
    }
}
