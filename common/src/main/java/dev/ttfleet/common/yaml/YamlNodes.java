package dev.ttfleet.common.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds nodes from the YAML parser's events, and checks the limits on depth and alias growth as it goes. */
final class YamlNodes {
    /** What the file may amount to with its aliases written out, in characters. */
    private static final long MAX_EXPANDED = 4L * Yaml.MAX_BYTES;

    private static final int MAX_DEPTH = 32;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private static final int NO_BREAK_SPACE = 0xA0;
    private static final String NO_BREAK_ADVICE =
            "a no-break space, as text pasted from a web page may; type a plain space in its place";

    private final String text;
    private final String fileName;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long expanded;

    private record Anchored(YamlNode node, long size) {}

    YamlNodes(String text, String fileName) {
        this.text = text;
        this.fileName = fileName;
        var settings = LoadSettings.builder().setBufferSize(text.length() + 16).build();
        this.events = new Parse(settings).parseString(text).iterator();
    }

    Optional<YamlNode> document() {
        try {
            YamlNode document = null;
            while (events.hasNext()) {
                if (events.next() instanceof NodeEvent event) {
                    YamlNode node = node(event, "", 1);
                    if (node instanceof YamlNode.Scalar scalar && scalar.absent()) {
                        continue;
                    }
                    if (document != null) {
                        throw at(node.line(), "a second document starts here; a file holds only one");
                    }
                    document = node;
                }
            }
            return Optional.ofNullable(document);
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e);
        } catch (ReaderException e) {
            String advice = e.getCodePoint() == 0 ? ", or save the file as UTF-8" : "";
            throw at(
                    lineAt(text.indexOf(e.getCodePoint())),
                    String.format(
                            Locale.ROOT,
                            "the control character U+%04X cannot stand in YAML; remove it%s",
                            e.getCodePoint(),
                            advice));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new BadInputException(fileName + ": this is not valid YAML: " + e.getMessage());
        }
    }

    private YamlNode node(Event event, String path, int depth) {
        int line = lineOf(event.getStartMark());
        if (depth > MAX_DEPTH) {
            throw at(line, "values are nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), line);
        }
        long before = expanded++;
        YamlNode node;
        if (event instanceof ScalarEvent scalar) {
            checkTag(scalar.getTag(), path, line);
            String value = scalar.getValue();
            expanded += value.length();
            node = new YamlNode.Scalar(
                    line, value, scalar.isPlain() && scalar.getTag().isEmpty() && NULLS.contains(value));
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), path, line);
            node = event instanceof MappingStartEvent ? mapping(path, line, depth) : sequence(path, line, depth);
        }
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(it -> anchors.put(it.getValue(), new Anchored(node, expanded - before)));
        return node;
    }

    private YamlNode aliased(String name, int line) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw at(line, "*" + name + " names no finished anchor above it; put text that starts with * in quotes");
        }
        expanded += anchored.size();
        if (expanded > MAX_EXPANDED) {
            throw at(line, "aliases expand the file beyond the limit of 4 MiB");
        }
        return anchored.node();
    }

    /** Without this, the command {@code ! grep error log} would silently lose its first word. */
    private void checkTag(Optional<String> tag, String path, int line) {
        if (tag.isPresent() && !tag.get().matches("tag:yaml\\.org,2002:(str|int|float|bool|map|seq)")) {
            throw at(
                    line,
                    (path.isEmpty() ? "the file" : path)
                            + " starts with !, which YAML takes for a tag; put the value in quotes");
        }
    }

    private YamlNode sequence(String path, int line, int depth) {
        var items = new ArrayList<YamlNode>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            items.add(node(next, path, depth + 1));
        }
        return new YamlNode.Sequence(line, items);
    }

    private YamlNode mapping(String path, int line, int depth) {
        var pairs = new LinkedHashMap<String, YamlNode.Pair>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            int keyLine = lineOf(next.getStartMark());
            if (!(node(next, path, depth + 1) instanceof YamlNode.Scalar key)) {
                throw at(keyLine, "a key must be plain text; put a value that starts with { or [ in quotes");
            }
            if (key.text().indexOf(NO_BREAK_SPACE) >= 0) {
                throw at(keyLine, "this key has " + NO_BREAK_ADVICE);
            }
            YamlNode value = node(events.next(), YamlNode.pathOf(path, key.text()), depth + 1);
            if (key.text().equals("<<")) {
                for (YamlNode merged : value instanceof YamlNode.Sequence many ? many.items() : List.of(value)) {
                    if (!(merged instanceof YamlNode.Mapping mapping)) {
                        throw at(keyLine, "<< takes a map, or a list of maps");
                    }
                    mapping.pairs()
                            .forEach(it -> pairs.putIfAbsent(
                                    it.key(), new YamlNode.Pair(it.key(), it.line(), it.value(), true)));
                }
            } else {
                YamlNode.Pair earlier = pairs.put(key.text(), new YamlNode.Pair(key.text(), keyLine, value, false));
                if (earlier != null && !earlier.merged()) {
                    throw at(keyLine, YamlNode.pathOf(path, key.text()) + " " + earlier.repeated());
                }
            }
        }
        return new YamlNode.Mapping(line, List.copyOf(pairs.values()));
    }

    /** The parser's own message quotes the line, which may hold a secret. */
    private BadInputException syntaxError(MarkedYamlEngineException e) {
        int line = lineOf(e.getProblemMark());
        String problem = String.valueOf(e.getProblem());
        var message = new StringBuilder("this is not valid YAML: ").append(problem);
        if (e.getContextMark().isPresent() && lineOf(e.getContextMark()) != line) {
            message.append(", ")
                    .append(e.getContext())
                    .append(" that starts on line ")
                    .append(lineOf(e.getContextMark()));
        }
        int noBreak = text.indexOf(NO_BREAK_SPACE);
        if (problem.contains("TAB")) {
            return at(line, "YAML allows no tab here; indent with spaces");
        } else if (noBreak >= 0 && lineAt(noBreak) <= line) {
            message.append("; line ").append(lineAt(noBreak)).append(" has ").append(NO_BREAK_ADVICE);
        } else if (problem.contains("mapping values")) {
            message.append("; check the indentation, and put a value that holds ': ' in quotes");
        } else if (problem.contains("escape")) {
            message.append("; put a value with backslashes in single quotes");
        }
        return at(line, message.toString());
    }

    private int lineAt(int offset) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(0, offset))
                        .filter(c -> c == '\n')
                        .count();
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(it -> it.getLine() + 1).orElse(1);
    }

    private BadInputException at(int line, String problem) {
        return new BadInputException(fileName + ":" + line + ": " + problem);
    }
}
