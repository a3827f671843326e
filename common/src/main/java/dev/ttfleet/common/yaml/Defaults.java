package dev.ttfleet.common.yaml;

import java.util.ArrayList;
import java.util.List;

/** Fills one file's gaps from another. */
final class Defaults {
    private Defaults() {}

    /** Whatever {@code own} says stays, and so does an empty list. What is filled in is placed at {@code line}. */
    static YamlNode fill(YamlNode own, YamlNode defaults, int line) {
        if (own instanceof YamlNode.Scalar scalar && scalar.absent()) {
            return moved(defaults, line);
        }
        if (!(own instanceof YamlNode.Mapping mine) || !(defaults instanceof YamlNode.Mapping theirs)) {
            return own;
        }
        var pairs = new ArrayList<>(mine.pairs());
        for (YamlNode.Pair fallback : theirs.pairs()) {
            if (pairs.stream().noneMatch(pair -> pair.key().equalsIgnoreCase(fallback.key()))) {
                pairs.add(new YamlNode.Pair(fallback.key(), line, moved(fallback.value(), line), false));
            } else {
                pairs.replaceAll(pair -> pair.key().equalsIgnoreCase(fallback.key())
                        ? new YamlNode.Pair(
                                pair.key(), pair.line(), fill(pair.value(), fallback.value(), line), pair.merged())
                        : pair);
            }
        }
        return new YamlNode.Mapping(mine.line(), pairs);
    }

    private static YamlNode moved(YamlNode node, int line) {
        if (node instanceof YamlNode.Mapping) {
            return fill(new YamlNode.Mapping(line, List.of()), node, line);
        }
        if (node instanceof YamlNode.Sequence sequence) {
            return new YamlNode.Sequence(
                    line,
                    sequence.items().stream().map(item -> moved(item, line)).toList());
        }
        var scalar = (YamlNode.Scalar) node;
        return new YamlNode.Scalar(line, scalar.text(), scalar.absent());
    }
}
