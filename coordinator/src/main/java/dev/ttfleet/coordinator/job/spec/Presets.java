package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Job files that ship with ttfleet, and fill in what a user's file leaves out. */
final class Presets {
    static final String KEY = "preset";

    private static final List<String> NAMES = List.of("tt-xla", "tt-mlir", "tt-metal");

    private Presets() {}

    /** The key may stand at the top, or in the kind's own section. */
    static Value apply(Value file, String kind) {
        Optional<Value> named = file.optional(KEY).or(() -> file.section(kind).optional(KEY));
        if (named.isEmpty()) {
            return file;
        }
        String name = named.get().text().strip().toLowerCase(Locale.ROOT);
        if (!NAMES.contains(name)) {
            throw named.get().refuse("cannot be " + name + "; " + Nearest.hint(name, NAMES));
        }
        Value preset = load(name);
        if (preset.optional(kind).isEmpty()) {
            throw named.get().refuse("has nothing for a " + kind + " job");
        }
        Value filled = file.withDefaults(preset, named.get());
        // A checkout beside the tree is cloned only for a job that names it.
        String commands = Stream.of(
                        file.optional("setup"),
                        file.section("build").optional("command"),
                        file.section("test").optional("command"),
                        file.section("test").optional("prepare"))
                .flatMap(Optional::stream)
                .map(Value::text)
                .collect(Collectors.joining("\n"));
        return commands.contains("tt-forge") ? filled.withDefaults(load("tt-forge"), named.get()) : filled;
    }

    private static Value load(String name) {
        return Yaml.read(Resource.bytes(Presets.class, name + ".yaml"), name);
    }
}
