package dev.ttfleet.coordinator.web;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An ES module and all that it imports. A module may use only named imports from its own folder, with no cycle, and
 * {@code export} only in front of a declaration.
 */
public final class Modules {
    private static final Pattern IMPORT =
            Pattern.compile("^import (\\{[\\w\\s,]+}) from \"\\./([a-z-]+\\.js)\";", Pattern.MULTILINE);
    private static final Pattern EXPORT =
            Pattern.compile("^export ((?:async function|function|const|class) (\\w+))", Pattern.MULTILINE);

    private final Map<String, String> sources = new LinkedHashMap<>();

    public Modules(String entry) {
        add(entry);
    }

    private void add(String name) {
        if (!sources.containsKey(name)) {
            String source = PageSources.text(name);
            IMPORT.matcher(source).results().forEach(it -> add(it.group(2)));
            sources.put(name, source);
        }
    }

    /** Each module's text by its name, after those that it imports. */
    Map<String, String> sources() {
        return Collections.unmodifiableMap(sources);
    }

    /** All of them as one script, each in a scope of its own, since a page opened from a file can import nothing. */
    public String joined() {
        var script = new StringBuilder("const modules = {};\n");
        sources.forEach((name, source) -> {
            String exported =
                    EXPORT.matcher(source).results().map(it -> it.group(2)).collect(Collectors.joining(", "));
            String body = EXPORT.matcher(IMPORT.matcher(source).replaceAll("const $1 = modules[\"$2\"];"))
                    .replaceAll("$1");
            script.append("modules[\"" + name + "\"] = (() => {\n" + body + "return { " + exported + " };\n})();\n");
        });
        return script.toString();
    }
}
