package dev.ttfleet.coordinator.bisect.level;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The key of a level's unit, as in {@code COMMIT.2} or {@code COMMIT.c1.BOARD}.
 *
 * @param number counts the commit's probes in that phase, from 1
 * @param board the only one that may run it, if there is one
 */
public record ProbeKey(
        String commit, Phase phase, int number, @Nullable String board) {
    /** Stands for a result that the level did not ask for. */
    public static String unasked(String commit) {
        return new ProbeKey(commit, Phase.SEARCH, 0, null).toString();
    }

    public static ProbeKey parse(String key) {
        String[] parts = key.split("\\.", 3);
        String number = parts[1].replaceFirst("^\\D", "");
        Phase phase = Stream.of(Phase.values())
                .filter(it -> parts[1].equals(it.letter + number))
                .findFirst()
                .orElseThrow();
        return new ProbeKey(parts[0], phase, Integer.parseInt(number), parts.length > 2 ? parts[2] : null);
    }

    @Override
    public String toString() {
        return commit + "." + phase.letter + number + (board == null ? "" : "." + board);
    }
}
