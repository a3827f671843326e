package dev.ttfleet.common.text;

import java.util.List;
import java.util.stream.Collectors;

/** Counts things in messages. */
public final class Nouns {
    private static final int MOST_NAMED = 8;

    private Nouns() {}

    /** As in "1 board" and "2 boards", for a noun whose plural ends in a plain s. */
    public static String count(long count, String singular) {
        return count + " " + singular + (count == 1 ? "" : "s");
    }

    /** The same, for a noun that is given in the plural, as the API gives it. */
    public static String countOf(long count, String plural) {
        return count + " " + (count == 1 ? plural.replaceFirst("s$", "") : plural);
    }

    /** The first few names, and how many more there are. */
    public static String some(List<String> names) {
        String named = names.stream().limit(MOST_NAMED).collect(Collectors.joining("; "));
        return names.size() > MOST_NAMED ? named + " and " + (names.size() - MOST_NAMED) + " more" : named;
    }
}
