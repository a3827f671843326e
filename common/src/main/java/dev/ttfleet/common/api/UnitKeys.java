package dev.ttfleet.common.api;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How a key that a user typed picks units. A key's parts are set apart by slashes, and a point's id is the first. */
public final class UnitKeys {
    private UnitKeys() {}

    /**
     * The ways to read it; the first that matches any unit counts. It is a key's leading parts, for which a point that ran
     * only live needs no {@code :live}. Or else it is any start of a key, but count 3 is never also counts 30 to 39, nor the
     * pairs that begin with it.
     */
    public static List<Predicate<String>> readings(String typed) {
        Pattern start = Pattern.compile(Pattern.quote(typed) + "(?!(?<=\\d)[\\d+])");
        return List.of(
                key -> (key + "/").startsWith(typed + "/"),
                key -> key.startsWith(asLive(typed) + "/"),
                key -> start.matcher(key).lookingAt());
    }

    /** A point's id as it is if the point ran live. */
    public static String asLive(String point) {
        return point.replaceFirst(":(\\d+)$", ":live:$1");
    }
}
