package dev.ttfleet.common.text;

/** Counts things in messages. */
public final class Nouns {
    private Nouns() {}

    /** As in "1 board" and "2 boards", for a noun whose plural ends in a plain s. */
    public static String count(long count, String singular) {
        return count + " " + singular + (count == 1 ? "" : "s");
    }

    /** The same, for a noun that is given in the plural, as the API gives it. */
    public static String countOf(long count, String plural) {
        return count + " " + (count == 1 ? plural.replaceFirst("s$", "") : plural);
    }
}
