package dev.ttfleet.common.yaml;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.text.Nearest;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value in a user's file, which knows its file, line and key. Scalars stay the text that was typed until a caller
 * asks for a type, so {@code 1e5} and {@code no} can be a commit and a name. Every accessor throws {@link
 * BadInputException} on a value of the wrong shape.
 */
public final class Value {
    private static final Pattern WHOLE = Pattern.compile("([+-]?\\d{1,30})(?:\\.0{1,30})?");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

    private final String fileName;
    private final String path;
    private final int line;
    private final YamlNode node;

    Value(String fileName, String path, int line, YamlNode node) {
        this.fileName = fileName;
        this.path = path;
        this.line = line;
        this.node = node;
    }

    /** An error such as {@code job.yaml:12: sweep.counts PROBLEM}. */
    public BadInputException refuse(String problem) {
        return new BadInputException(
                Credentials.strip(fileName + ":" + line + ": " + (path.isEmpty() ? "the file" : path) + " " + problem));
    }

    public boolean isList() {
        return node instanceof YamlNode.Sequence;
    }

    public boolean isMap() {
        return node instanceof YamlNode.Mapping;
    }

    public String text() {
        if (!(node instanceof YamlNode.Scalar scalar)) {
            throw refuse("must be a single value, not " + shown() + "; put text that starts with [ or { in quotes");
        }
        if (scalar.text().indexOf(0) >= 0) {
            throw refuse("holds a NUL character; remove it");
        }
        return scalar.text();
    }

    public int integer(int least, int most) {
        Matcher whole = WHOLE.matcher(number());
        if (whole.matches()) {
            var value = new BigInteger(whole.group(1));
            if (value.bitLength() < Integer.SIZE && value.intValue() >= least && value.intValue() <= most) {
                return value.intValue();
            }
        }
        throw refuse("must be a whole number from " + least + " to " + most + ", not " + shown());
    }

    public double decimal() {
        String number = number();
        if (DECIMAL.matcher(number).matches() && Double.isFinite(Double.parseDouble(number))) {
            return Double.parseDouble(number);
        }
        throw refuse("must be a number such as 540 or 0.95, not " + shown());
    }

    private String number() {
        return word().replaceAll("(?<=\\d)_(?=\\d)", "");
    }

    /** The scalar in lower case. A list or a map gives an empty word, which the caller refuses with its own message. */
    private String word() {
        return node instanceof YamlNode.Scalar scalar ? scalar.text().strip().toLowerCase(Locale.ROOT) : "";
    }

    /** True, false, yes, no, on or off, in any letter case. */
    public boolean flag() {
        return switch (word()) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw refuse("must be true or false, not " + shown());
        };
    }

    /** A positive time such as {@code 90s}, {@code 1m30s} or {@code 2h}; a bare number is seconds. */
    public Duration duration() {
        Duration time = durationOrZero();
        if (time.isZero()) {
            throw refuse("must be longer than zero");
        }
        return time;
    }

    /** As {@link #duration}, or zero. */
    public Duration durationOrZero() {
        return Durations.parse(word())
                .orElseThrow(() -> refuse("must be a time such as 90s, 1m30s or 2h, of at most 3650d, not " + shown()));
    }

    /** A constant by its {@link dev.ttfleet.common.json.Json#word}, in any letter case. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        var words = new ArrayList<String>();
        for (E constant : type.getEnumConstants()) {
            if (Json.word(constant).equals(word().replace('_', '-'))) {
                return constant;
            }
            words.add(Json.word(constant));
        }
        throw refuse("must be one of " + String.join(", ", words) + ", not " + shown());
    }

    /** A relative path that stays inside the tree, normalised; empty for the root. */
    public String pathInTree() {
        String typed = text();
        if (typed.startsWith("/") || typed.startsWith("~/")) {
            throw refuse("must be relative to the tree's root, not " + shown());
        }
        if (typed.contains("\\")) {
            throw refuse("must have / between folders, not \\ as in " + shown());
        }
        var parts = new ArrayDeque<String>();
        for (String part : typed.split("/", -1)) {
            if (part.equals("..")) {
                if (parts.pollLast() == null) {
                    throw refuse("must stay inside the tree, which " + shown() + " leaves");
                }
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return String.join("/", parts);
    }

    /** The items of a list; a lone value is a list of one. */
    public List<Value> list() {
        if (!(node instanceof YamlNode.Sequence sequence)) {
            return isAbsent(node) ? List.of() : List.of(this);
        }
        var values = new ArrayList<Value>();
        for (YamlNode item : sequence.items()) {
            values.add(new Value(fileName, path + "[" + values.size() + "]", item.line(), item));
        }
        return Collections.unmodifiableList(values);
    }

    /** A map whose keys are the user's own, in file order, exactly as typed. */
    public Map<String, Value> entries() {
        var entries = new LinkedHashMap<String, Value>();
        pairs().forEach(pair -> entries.put(pair.key(), child(pair)));
        return Collections.unmodifiableMap(entries);
    }

    /** Checks that this is a map with no keys but these, in any letter case, and names the nearest right key if not. */
    public Value only(String... keys) {
        for (YamlNode.Pair pair : pairs()) {
            if (Arrays.stream(keys).noneMatch(pair.key()::equalsIgnoreCase)) {
                throw child(pair)
                        .refuse("is not a key; "
                                + (keys.length == 0 ? "none belongs here" : Nearest.hint(pair.key(), List.of(keys))));
            }
        }
        for (String key : keys) {
            find(key);
        }
        return this;
    }

    /** The value of a key, in any letter case. An empty value counts as absent. */
    public Optional<Value> optional(String key) {
        YamlNode.Pair pair = find(key);
        return pair == null || isAbsent(pair.value()) ? Optional.empty() : Optional.of(child(pair));
    }

    public Value required(String key) {
        return optional(key).orElseThrow(() -> {
            YamlNode.Pair empty = find(key);
            return empty != null
                    ? child(empty).refuse("is empty; give it a value")
                    : new Value(fileName, YamlNode.pathOf(path, key), line, node).refuse("is missing; add it");
        });
    }

    /** The value of a key that holds a map; where it is absent, an empty map whose errors still name the key. */
    public Value section(String key) {
        YamlNode.Pair pair = find(key);
        return child(pair != null ? pair : new YamlNode.Pair(key, line, new YamlNode.Mapping(line, List.of()), false));
    }

    private YamlNode.@Nullable Pair find(String key) {
        YamlNode.Pair found = null;
        for (YamlNode.Pair pair : pairs()) {
            if (!pair.key().equalsIgnoreCase(key)) {
                continue;
            }
            if (found != null && !found.merged() && !pair.merged()) {
                throw child(pair).refuse(found.repeated());
            }
            if (found == null || !pair.merged()) {
                found = pair;
            }
        }
        return found;
    }

    private List<YamlNode.Pair> pairs() {
        if (node instanceof YamlNode.Mapping mapping) {
            return mapping.pairs();
        }
        if (isAbsent(node)) {
            return List.of();
        }
        throw refuse("must be a map of 'key: value' lines, not " + (isList() ? "a list" : "a single value"));
    }

    private Value child(YamlNode.Pair pair) {
        return new Value(fileName, YamlNode.pathOf(path, shortened(pair.key())), pair.line(), pair.value());
    }

    private static boolean isAbsent(YamlNode node) {
        return node instanceof YamlNode.Scalar scalar
                && (scalar.absent() || scalar.text().isEmpty());
    }

    private String shown() {
        if (node instanceof YamlNode.Scalar scalar) {
            return "'" + shortened(scalar.text()) + "'";
        }
        return isList() ? "a list" : "a map";
    }

    private static String shortened(String text) {
        String safe = Credentials.strip(text);
        return safe.length() <= 200 ? safe : safe.substring(0, 200) + "...";
    }

    /** Fills the keys that it lacks, map by map. An error in a filled key is reported at the line of {@code cause}. */
    public Value withDefaults(Value defaults, Value cause) {
        return new Value(fileName, path, line, Defaults.fill(node, defaults.node, cause.line));
    }
}
