package dev.ttfleet.common.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Optional;

/** Builds nodes from strict JSON. */
final class JsonNodes {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final String fileName;

    JsonNodes(String fileName) {
        this.fileName = fileName;
    }

    /** Empty if something follows the first value. */
    Optional<Node> document(String text) throws IOException {
        try (JsonParser parser = FACTORY.createParser(text)) {
            parser.nextToken();
            Node root = node(parser, "", 1);
            return parser.nextToken() == null ? Optional.of(root) : Optional.empty();
        }
    }

    private Node node(JsonParser parser, String path, int depth) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        if (depth > Yaml.MAX_DEPTH) {
            throw Yaml.tooDeep(fileName, line);
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            var pairs = new Pairs(fileName, path);
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                int keyLine = parser.currentTokenLocation().getLineNr();
                parser.nextToken();
                pairs.add(key, keyLine, node(parser, Pairs.pathOf(path, key), depth + 1));
            }
            return pairs.toMapping(line);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            var items = new ArrayList<Node>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(node(parser, path, depth + 1));
            }
            return new Node.Sequence(line, items);
        }
        return new Node.Scalar(line, parser.getText(), parser.hasToken(JsonToken.VALUE_NULL));
    }
}
