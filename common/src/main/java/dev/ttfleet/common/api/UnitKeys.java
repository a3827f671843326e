package dev.ttfleet.common.api;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How a key that a user typed picks units. A key's parts are set apart by slashes, and a point's id is the first. */
public final class UnitKeys {
    private UnitKeys() {}

    /**
     * The ways to read it; the first that matches any unit counts. It is a key's leading parts, or else any start of
     * a key that does not cut a number short: count 3 is never also counts 30 to 39. A point that ran only live needs no {@code :live}.
     */
    public static List<Predicate<String>> readings(String typed) {
        Pattern start = Pattern.compile(Pattern.quote(typed) + "(?!(?<=\\d)\\d)");
        return List.of(
                key -> (key + "/").startsWith(typed + "/"),
                key -> start.matcher(key).lookingAt(),
                key -> key.startsWith(asLive(typed) + "/"));
    }

    /** A point's id as it is if the point ran live. */
    public static String asLive(String point) {
        return point.replaceFirst(":(\\d+)$", ":live:$1");
    }
}
