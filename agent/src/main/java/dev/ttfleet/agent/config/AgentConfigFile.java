package dev.ttfleet.agent.config;

import dev.ttfleet.agent.config.AgentConfig.Disk;
import dev.ttfleet.agent.config.AgentConfig.Resets;
import dev.ttfleet.common.work.Architectures;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Sizes;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an agent's configuration file. A relative path in it starts at the file's folder. */
public final class AgentConfigFile {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Set<String> RESERVED =
            Set.of("TT_VISIBLE_DEVICES", "TTFLEET_HOST", "TTFLEET_BOARD", "TTFLEET_PCI");

    private AgentConfigFile() {}

    /** Throws a {@link BadInputException} that names the file, line and key of whatever is wrong. */
    public static AgentConfig read(Path file) {
        byte[] content;
        try {
            content = Files.readAllBytes(file);
        } catch (IOException e) {
            throw new BadInputException(
                    file + (e instanceof NoSuchFileException ? ": no such file" : ": cannot be read: " + e));
        }
        // A sample with every line commented out is a common first configuration.
        if (new String(content, StandardCharsets.UTF_8)
                .lines()
                .allMatch(line -> line.matches("\\x{FEFF}?\\s*(---\\s*)?(#.*)?"))) {
            return AgentConfig.DEFAULT;
        }
        Value top = Yaml.read(content, file.toString())
                .only(
                        "tt_smi",
                        "system_root",
                        "reset_groups",
                        "reset_command",
                        "reset_approval",
                        "reset_timeout",
                        "triage",
                        "health_check",
                        "check_timeout",
                        "recheck_interval",
                        "max_builds",
                        "cpu_seats",
                        "simulators",
                        "allow_fixer",
                        "labels",
                        "env",
                        "pass_env",
                        "fixer_env",
                        "wrapper",
                        "stop",
                        "disk_budget",
                        "min_free_disk",
                        "max_build_folders",
                        "drain_timeout");
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        AgentConfig base = AgentConfig.DEFAULT;
        return new AgentConfig(
                present(top, "tt_smi").map(it -> program(it, folder)).orElse(null),
                top.optional("system_root").map(it -> root(it, folder)).orElse(base.systemRoot()),
                top.optional("max_builds").map(it -> it.integer(1, 256)).orElse(base.maxBuilds()),
                top.optional("allow_fixer").map(Value::flag).orElse(base.allowFixer()),
                texts(top, "labels", (name, value) -> {}),
                texts(top, "env", AgentConfigFile::checkVariable),
                variables(top, "pass_env"),
                variables(top, "fixer_env"),
                command(top, "wrapper"),
                command(top, "stop"),
                resets(top),
                new Disk(
                        top.optional("disk_budget").map(AgentConfigFile::bytes).orElse(Disk.DEFAULT.budget()),
                        top.optional("min_free_disk")
                                .map(AgentConfigFile::bytes)
                                .orElse(Disk.DEFAULT.minFree()),
                        top.optional("max_build_folders")
                                .map(it -> it.integer(1, 10_000))
                                .orElse(Disk.DEFAULT.maxBuildFolders())),
                top.optional("drain_timeout").map(Value::durationOrZero).orElse(base.drainTimeout()),
                top.optional("cpu_seats").map(it -> it.integer(0, 1024)).orElse(base.cpuSeats()),
                top.optional("simulators").map(Value::list).orElse(List.of()).stream()
                        .map(it -> simulator(it, folder))
                        .toList());
    }

    private static AgentConfig.Simulator simulator(Value entry, Path folder) {
        Value named = entry.only("arch", "path", "count").required("path");
        Path path = folder.resolve(path(named)).normalize();
        if (!Files.exists(path)) {
            throw named.refuse(
                    "names " + path + ", which does not exist; give ttsim's library, such as libttsim_wh.so");
        }
        return new AgentConfig.Simulator(
                Architectures.read(entry.required("arch")),
                path,
                entry.optional("count").map(it -> it.integer(1, 256)).orElse(1));
    }

    private static Resets resets(Value top) {
        Resets base = Resets.DEFAULT;
        return new Resets(
                top.optional("reset_groups").map(AgentConfigFile::groups).orElse(base.groups()),
                command(top, "reset_command"),
                top.optional("reset_approval").map(Value::flag).orElse(base.approval()),
                top.optional("reset_timeout").map(Value::duration).orElse(base.timeout()),
                command(top, "triage"),
                command(top, "health_check"),
                top.optional("check_timeout").map(Value::duration).orElse(base.checkTimeout()),
                top.optional("recheck_interval").map(Value::duration).orElse(base.recheck()));
    }

    private static ResetGroups groups(Value value) {
        String shapes = "must be host, board, or lists of serials such as [[0100014511fa0001, 0100014511fa0002]]";
        if (!value.isList()) {
            return switch (value.text().toLowerCase(Locale.ROOT)) {
                case "host" -> ResetGroups.HOST;
                case "board" -> ResetGroups.BOARD;
                default -> throw value.refuse(shapes);
            };
        }
        var seen = new HashSet<String>();
        var lists = new ArrayList<List<String>>();
        for (Value group : value.list()) {
            // A flat list could mean one group or many, and the wrong guess resets a board under its cabled peer.
            if (!group.isList()) {
                throw group.refuse(shapes);
            }
            var serials = new ArrayList<String>();
            for (Value item : group.list()) {
                String digits = item.text().toLowerCase(Locale.ROOT);
                if (!digits.matches("[0-9a-f]{11,16}")) {
                    throw item.refuse("is not a serial; ttfleet boards lists them");
                }
                String serial = "0".repeat(16 - digits.length()) + digits;
                if (!seen.add(serial)) {
                    throw item.refuse("names " + serial + " a second time; a board is in one group");
                }
                serials.add(serial);
            }
            lists.add(List.copyOf(serials));
        }
        return new ResetGroups(false, List.copyOf(lists));
    }

    private static Optional<Value> present(Value top, String key) {
        return top.optional(key).filter(it -> !it.text().isBlank());
    }

    private static @Nullable String command(Value top, String key) {
        return present(top, key).map(Value::text).orElse(null);
    }

    /** A bare name is left to be found on {@code PATH}. */
    private static Path program(Value value, Path folder) {
        if (!value.text().contains("/")) {
            return path(value);
        }
        Path program = folder.resolve(path(value)).normalize();
        if (!Files.isRegularFile(program) || !Files.isExecutable(program)) {
            throw value.refuse("names " + program + ", which is not a program that this user can run");
        }
        return program;
    }

    private static Path root(Value value, Path folder) {
        Path root = folder.resolve(path(value)).normalize();
        if (!Files.isDirectory(root)) {
            throw value.refuse("names " + root + ", which is not a folder");
        }
        return root;
    }

    private static Path path(Value value) {
        try {
            return Path.of(value.text());
        } catch (InvalidPathException e) {
            throw value.refuse("is not a path: " + e.getReason());
        }
    }

    private static Map<String, String> texts(Value top, String key, BiConsumer<String, Value> check) {
        var texts = new TreeMap<String, String>();
        top.optional(key)
                .ifPresent(map -> map.entries().forEach((name, value) -> {
                    check.accept(name, value);
                    texts.put(name, value.text());
                }));
        return Collections.unmodifiableMap(texts);
    }

    private static List<String> variables(Value top, String key) {
        List<Value> items = top.optional(key).map(Value::list).orElse(List.of());
        items.forEach(item -> checkVariable(item.text(), item));
        return items.stream().map(Value::text).toList();
    }

    private static void checkVariable(String name, Value where) {
        if (!VARIABLE.matcher(name).matches()) {
            throw where.refuse("is not the name of an environment variable");
        }
        if (RESERVED.contains(name)) {
            throw where.refuse("cannot be set: the agent sets " + name + " for each board");
        }
    }

    private static long bytes(Value value) {
        return Sizes.parse(value.text()).orElseThrow(() -> value.refuse("must be a size such as 500M or 200G"));
    }
}
