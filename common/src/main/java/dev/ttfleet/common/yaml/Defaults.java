package dev.ttfleet.common.yaml;

import java.util.ArrayList;
import java.util.List;

/** Fills one file's gaps from another. */
final class Defaults {
    private Defaults() {}

    /** Whatever {@code own} says stays, and so does an empty list. What is filled in is placed at {@code line}. */
    static Node fill(Node own, Node defaults, int line) {
        if (own instanceof Node.Scalar scalar && scalar.absent()) {
            return moved(defaults, line);
        }
        if (!(own instanceof Node.Mapping mine) || !(defaults instanceof Node.Mapping theirs)) {
            return own;
        }
        var pairs = new ArrayList<>(mine.pairs());
        for (Node.Pair fallback : theirs.pairs()) {
            if (pairs.stream().noneMatch(pair -> pair.key().equalsIgnoreCase(fallback.key()))) {
                pairs.add(new Node.Pair(fallback.key(), line, moved(fallback.value(), line), false));
            } else {
                pairs.replaceAll(pair -> pair.key().equalsIgnoreCase(fallback.key())
                        ? new Node.Pair(
                                pair.key(), pair.line(), fill(pair.value(), fallback.value(), line), pair.merged())
                        : pair);
            }
        }
        return new Node.Mapping(mine.line(), pairs);
    }

    private static Node moved(Node node, int line) {
        if (node instanceof Node.Mapping) {
            return fill(new Node.Mapping(line, List.of()), node, line);
        }
        if (node instanceof Node.Sequence sequence) {
            return new Node.Sequence(
                    line,
                    sequence.items().stream().map(item -> moved(item, line)).toList());
        }
        var scalar = (Node.Scalar) node;
        return new Node.Scalar(line, scalar.text(), scalar.absent());
    }
}
