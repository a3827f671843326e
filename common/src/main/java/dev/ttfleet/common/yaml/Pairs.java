package dev.ttfleet.common.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers a map's pairs, and refuses a key that comes twice. */
final class Pairs {
    private final String fileName;
    private final String path;
    private final Map<String, Node.Pair> pairs = new LinkedHashMap<>();

    Pairs(String fileName, String path) {
        this.fileName = fileName;
        this.path = path;
    }

    static String pathOf(String parent, String key) {
        return parent.isEmpty() ? key : parent + "." + key;
    }

    static BadInputException repeated(String fileName, String path, int line, int firstLine) {
        return new BadInputException(fileName + ":" + line + ": " + path + " is repeated; it is first set on line "
                + firstLine + ". Keep one");
    }

    void add(String key, int line, Node value) {
        Node.Pair earlier = pairs.put(key, new Node.Pair(key, line, value, false));
        if (earlier != null && !earlier.merged()) {
            throw repeated(fileName, pathOf(path, key), line, earlier.line());
        }
    }

    void merge(Node.Mapping other) {
        for (Node.Pair pair : other.pairs()) {
            pairs.putIfAbsent(pair.key(), new Node.Pair(pair.key(), pair.line(), pair.value(), true));
        }
    }

    Node.Mapping toMapping(int line) {
        return new Node.Mapping(line, List.copyOf(pairs.values()));
    }
}
