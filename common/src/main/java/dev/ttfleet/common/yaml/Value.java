package dev.ttfleet.common.yaml;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value in a user's file, which knows its file, line and key. Scalars stay the text that was typed until a caller
 * asks for a type, so {@code 1e5} and {@code no} can be a commit and a name. Every accessor throws {@link
 * BadInputException} on a value of the wrong shape.
 */
public interface Value {
    /** An error such as {@code job.yaml:12: sweep.counts PROBLEM}. */
    BadInputException refuse(String problem);

    boolean isList();

    boolean isMap();

    String text();

    int integer(int least, int most);

    double decimal();

    /** True, false, yes, no, on or off, in any letter case. */
    boolean flag();

    /** A positive time such as {@code 90s}, {@code 1m30s} or {@code 2h}; a bare number is seconds. */
    Duration duration();

    /** As {@link #duration}, or zero. */
    Duration durationOrZero();

    /** A constant by its {@link dev.ttfleet.common.json.Json#word}, in any letter case. */
    <E extends Enum<E>> E choice(Class<E> type);

    /** A relative path that stays inside the tree, normalised; empty for the root. */
    String pathInTree();

    /** The items of a list; a lone value is a list of one. */
    List<Value> list();

    /** A map whose keys are the user's own, in file order, exactly as typed. */
    Map<String, Value> entries();

    /** Checks that this is a map with no keys but these, in any letter case, and names the nearest right key if not. */
    Value only(String... keys);

    /** The value of a key, in any letter case. An empty value counts as absent. */
    Optional<Value> optional(String key);

    Value required(String key);

    /** The value of a key that holds a map; where it is absent, an empty map whose errors still name the key. */
    Value section(String key);
}
