package dev.ttfleet.common.text;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that a user most likely meant. */
public final class Nearest {
    private Nearest() {}

    /** The choice within a few slips of the typed word, letter case aside. */
    public static Optional<String> to(String typed, Collection<String> choices) {
        String word = typed.toLowerCase(Locale.ROOT);
        String best = null;
        int least = Integer.MAX_VALUE;
        for (String choice : word.length() > 100 ? List.<String>of() : choices) {
            String lower = choice.toLowerCase(Locale.ROOT);
            int slips = distance(word, lower);
            boolean part =
                    Math.min(word.length(), lower.length()) >= 3 && (lower.contains(word) || word.contains(lower));
            if (slips < least && (part || slips <= Math.max(1, (Math.max(word.length(), lower.length()) + 1) / 3))) {
                best = choice;
                least = slips;
            }
        }
        return Optional.ofNullable(best);
    }

    /** "did you mean counts?", or all the choices where none is near. */
    public static String hint(String typed, Collection<String> choices) {
        return to(typed, choices)
                .map(it -> "did you mean " + it + "?")
                .orElseGet(() -> "the choices are " + String.join(", ", choices));
    }

    /** Edit distance, in which two swapped neighbours are one slip. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
