package dev.ttfleet.agent.jit;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The kernels that tt-metal's Inspector lists in {@code generated/inspector/kernels.yaml}. */
public final class InspectorList {
    /** Where the list lies, under the folder that tt-metal logs to. */
    public static final String FILE = "generated/inspector/kernels.yaml";

    /** {@code path} is the kernel's folder in the JIT cache, and {@code source} is as the host program spelled it. */
    public record Entry(String name, String path, String source) {}

    private InspectorList() {}

    /** The Inspector quotes nothing and may be killed in mid-line, so this reads lines and not YAML. */
    public static List<Entry> read(Path file) throws IOException {
        var entries = new LinkedHashSet<Entry>();
        var fields = new HashMap<String, String>();
        try (var lines =
                new BufferedReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                int colon = line.indexOf(": ");
                if (line.startsWith("- ")) {
                    flush(fields, entries);
                } else if (colon > 0) {
                    fields.putIfAbsent(
                            line.substring(0, colon).strip(),
                            line.substring(colon + 2).strip());
                }
            }
        }
        flush(fields, entries);
        return List.copyOf(entries);
    }

    private static void flush(Map<String, String> fields, Set<Entry> entries) {
        String name = fields.get("name");
        if (name != null) {
            entries.add(new Entry(name, fields.getOrDefault("path", ""), fields.getOrDefault("source", "")));
        }
        fields.clear();
    }
}
