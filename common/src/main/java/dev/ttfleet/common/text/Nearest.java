package dev.ttfleet.common.text;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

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

    /** The edit distance, except that two swapped letters are one slip. */
    private static int distance(String a, String b) {
        int edits = LevenshteinDistance.getDefaultInstance().apply(a, b);
        return edits == 2
                        && Arrays.equals(
                                a.chars().sorted().toArray(), b.chars().sorted().toArray())
                ? 1
                : edits;
    }
}
