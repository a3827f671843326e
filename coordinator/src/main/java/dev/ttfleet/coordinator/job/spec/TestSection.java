package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.LogPattern;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.TestDefaults;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code test}. */
final class TestSection {
    private static final String SLOW_DISPATCH = "TT_METAL_SLOW_DISPATCH_MODE";
    private static final int MAX_RUNS = 100_000;
    private static final int MAX_PATTERNS = 200;

    private final Value test;

    TestSection(Value test) {
        this.test = test.only(
                "command",
                "runs",
                "timeout",
                "startup",
                "dispatch",
                "repeat",
                "warmup",
                "prepare",
                "dir",
                "visible_devices",
                "env",
                "patterns",
                "exclusive",
                "quiet");
    }

    Trial trial(TestDefaults defaults, @Nullable String setup, Trial.Workspace workspace) {
        var env = new TreeMap<>(defaults.env());
        env.putAll(Variables.read(test.section("env")));
        env.remove(SLOW_DISPATCH);
        return new Trial(
                Variables.command(test.required("command")),
                setup,
                test.optional("prepare").map(Variables::command).orElse(null),
                test.optional("dir").map(Value::pathInTree).orElse(""),
                env,
                test.optional("runs").map(it -> it.integer(1, MAX_RUNS)).orElse(defaults.runs()),
                test.optional("warmup").map(it -> it.integer(0, MAX_RUNS)).orElse(0),
                test.optional("timeout").map(Value::duration).orElse(defaults.timeout()),
                test.optional("startup").map(Value::durationOrZero).orElse(null),
                dispatch(defaults.dispatch()),
                test.optional("repeat").map(it -> it.choice(Trial.Repeat.class)).orElse(defaults.repeat()),
                test.optional("visible_devices")
                        .map(it -> it.choice(Trial.VisibleDevices.class))
                        .orElse(Trial.VisibleDevices.AUTO),
                workspace,
                patterns(),
                Capture.NOTHING,
                defaults.reseed(),
                List.of());
    }

    Optional<String> exclusive() {
        return test.optional("exclusive").map(value -> {
            String name = value.text();
            if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,63}") || name.matches("(?i)true|false|yes|no|on|off")) {
                throw value.refuse(
                        "must be a short name, such as llk-build, that every job which shares the resource uses");
            }
            return name.toLowerCase(Locale.ROOT);
        });
    }

    boolean quiet() {
        return test.optional("quiet").map(Value::flag).orElse(false);
    }

    private Trial.Dispatch dispatch(Trial.Dispatch byDefault) {
        Optional<Trial.Dispatch> chosen = test.optional("dispatch").map(it -> it.choice(Trial.Dispatch.class));
        Value variable = test.section("env").entries().get(SLOW_DISPATCH);
        if (variable == null) {
            return chosen.orElse(byDefault);
        }
        if (!variable.text().matches("(?i)1|true")) {
            throw variable.refuse(
                    "turns slow dispatch on whatever its value; remove it, and set test.dispatch to slow or fast");
        }
        if (chosen.orElse(Trial.Dispatch.SLOW) == Trial.Dispatch.FAST) {
            throw variable.refuse("contradicts test.dispatch: fast; remove one of them");
        }
        return Trial.Dispatch.SLOW;
    }

    private List<LogPattern> patterns() {
        Value section = test.section("patterns");
        var meanings = new LinkedHashMap<String, LogPattern.Meaning>();
        for (LogPattern.Meaning meaning : LogPattern.Meaning.values()) {
            meanings.put(meaning.name().toLowerCase(Locale.ROOT), meaning);
        }
        section.only(meanings.keySet().toArray(String[]::new));
        var patterns = new ArrayList<LogPattern>();
        section.entries().forEach((key, list) -> {
            for (Value item : list.list()) {
                if (patterns.size() == MAX_PATTERNS) {
                    throw section.refuse("has more than the limit of " + MAX_PATTERNS + " patterns");
                }
                patterns.add(new LogPattern(
                        Objects.requireNonNull(meanings.get(key.toLowerCase(Locale.ROOT))), PatternReader.read(item)));
            }
        });
        return patterns;
    }
}
