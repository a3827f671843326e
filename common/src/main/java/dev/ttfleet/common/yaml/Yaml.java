package dev.ttfleet.common.yaml;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Reads one YAML or JSON document. */
public final class Yaml {
    /** The largest file that is read. */
    public static final int MAX_BYTES = 1 << 20;

    static final int MAX_DEPTH = 32;

    private Yaml() {}

    /**
     * Throws {@link BadInputException} on a syntax error, a repeated key, an empty file or one past a limit.
     *
     * @param fileName what errors call the file
     */
    public static Value read(byte[] content, String fileName) {
        return parse(content, fileName).orElseThrow(() -> new BadInputException(fileName + ": the file is empty"));
    }

    /** As {@link #read}, but a file with nothing or only comments in it is an empty map. */
    public static Value readOrEmpty(byte[] content, String fileName) {
        return parse(content, fileName).orElseGet(() -> root(new Node.Mapping(1, List.of()), fileName));
    }

    /**
     * A file with the keys of another wherever it has none, map by map. All three values must come from {@link #read}.
     *
     * @param cause what errors in those keys point at
     */
    public static Value withDefaults(Value file, Value defaults, Value cause) {
        return ((Located) file).withDefaults((Located) defaults, (Located) cause);
    }

    /** The file's text, whichever Unicode encoding it has, with no BOM and with line feeds alone. */
    public static String text(byte[] content, String fileName) {
        if (content.length > MAX_BYTES) {
            throw new BadInputException(fileName + ": the file is larger than the limit of 1 MiB");
        }
        return Encodings.decode(content, fileName).replace("\r\n", "\n").replace('\r', '\n');
    }

    private static Optional<Value> parse(byte[] content, String fileName) {
        String text = text(content, fileName);
        return json(text, fileName)
                .or(() -> new YamlNodes(text, fileName).document())
                .filter(node -> !(node instanceof Node.Scalar scalar && scalar.absent()))
                .map(node -> root(node, fileName));
    }

    /** YAML parsers stumble over some valid JSON, such as tabs for indentation and very long keys. */
    private static Optional<Node> json(String text, String fileName) {
        if (!text.stripLeading().startsWith("{")) {
            return Optional.empty();
        }
        try {
            return new JsonNodes(fileName).document(text);
        } catch (JsonProcessingException notJson) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Value root(Node node, String fileName) {
        return new Located(fileName, "", node.line(), node);
    }

    static BadInputException tooDeep(String fileName, int line) {
        return new BadInputException(
                fileName + ":" + line + ": values are nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
}
