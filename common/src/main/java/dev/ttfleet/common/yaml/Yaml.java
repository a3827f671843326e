package dev.ttfleet.common.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads one YAML or JSON document. */
public final class Yaml {
    /** The largest file that is read. */
    public static final int MAX_BYTES = 1 << 20;

    private static final Pattern JSON_START = Pattern.compile("\\s*\\{\\s*\"");

    /** What JSON allows and the YAML parser does not: indenting tabs, and some unescaped characters in strings. */
    private static final Pattern JSON_ONLY =
            Pattern.compile("(?md)^[ \\t]+|([\\x7f-\\x9f\\x{2028}\\x{2029}\\x{feff}\\x{fffe}\\x{ffff}])");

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
        return parse(content, fileName).orElseGet(() -> new Value(fileName, "", 1, new YamlNode.Mapping(1, List.of())));
    }

    /** The file's text, with no BOM and with line feeds alone. It is UTF-8 unless a BOM names UTF-16 or UTF-32. */
    public static String text(byte[] content, String fileName) {
        if (content.length > MAX_BYTES) {
            throw new BadInputException(fileName + ": the file is larger than the limit of 1 MiB");
        }
        var reader = new YamlUnicodeReader(new ByteArrayInputStream(content));
        var text = new StringWriter();
        try (reader) {
            reader.transferTo(text);
        } catch (IOException e) {
            long line = 1
                    + new String(content, reader.getEncoding())
                            .chars()
                            .takeWhile(c -> c != 0xFFFD)
                            .filter(c -> c == '\n')
                            .count();
            throw new BadInputException(fileName + ":" + line + ": this line is not valid " + reader.getEncoding()
                    + "; save the file as UTF-8");
        }
        return text.toString()
                .replaceFirst("^\\x{feff}+", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    private static Optional<Value> parse(byte[] content, String fileName) {
        String text = text(content, fileName);
        if (JSON_START.matcher(text).lookingAt()) {
            text = JSON_ONLY
                    .matcher(text)
                    .replaceAll(it -> it.group(1) == null
                            ? " "
                            : "\\\\u%04x".formatted((int) it.group(1).charAt(0)));
        }
        return new YamlNodes(text, fileName).document().map(node -> new Value(fileName, "", node.line(), node));
    }
}
