package dev.ttfleet.common.yaml;

import java.util.List;

/** A parsed value. Aliases share nodes, so a node knows nothing of the key that leads to it. */
sealed interface YamlNode {
    int line();

    static String pathOf(String parent, String key) {
        return parent.isEmpty() ? key : parent + "." + key;
    }

    /** Text as typed. It is {@code absent} if it stands for no value: nothing at all, {@code ~} or {@code null}. */
    record Scalar(int line, String text, boolean absent) implements YamlNode {}

    record Sequence(int line, List<YamlNode> items) implements YamlNode {}

    record Mapping(int line, List<Pair> pairs) implements YamlNode {}

    /** A key and its value. One that a merge key brought in is {@code merged}, and yields to the map's own. */
    record Pair(String key, int line, YamlNode value, boolean merged) {
        /** The problem to report when a later pair has the same key. */
        String repeated() {
            return "is repeated; it is first set on line " + line + ". Keep one";
        }
    }
}
