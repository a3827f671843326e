package dev.ttfleet.coordinator.sweep.followup;

import static dev.ttfleet.common.text.ShellWord.quoted;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.text.Secrecy;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.PortablePlugins;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.patch.Diffs;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** One point as a patch and a shell script, which need nothing of ttfleet. */
public record Reproducer(
        String id, String arch, Simulation simulation, SourceVersion version, Trial trial, List<Edit> edits) {
    public static Reproducer of(SweepPlan plan, Series series, int count, String arch, Simulation simulation) {
        SourceVersion version = plan.versionOf(series);
        return new Reproducer(
                series.id(count),
                arch,
                simulation,
                version,
                plan.trial(),
                Injection.edits(version.hooks(), series.delaysAt(count)));
    }

    /** Each file's text by its name. */
    public Map<String, String> files(Sources sources, FollowUps.Audience audience, @Nullable Symptom symptom) {
        return new TreeMap<>(
                Map.of("delay.patch", patch(sources), "reproduce.sh", script(audience, symptom == Symptom.DRIFT)));
    }

    public String patch(Sources sources) {
        var originals = new HashMap<String, byte[]>();
        for (Edit edit : edits) {
            originals.put(
                    edit.path(),
                    sources.read(version.tree().source(), edit.path())
                            .filter(it -> DigestUtils.sha256Hex(it).equals(edit.original()))
                            .orElseThrow(() -> new BadInputException(
                                    edit.path() + " has changed since the sweep; sweep it again")));
        }
        return new String(Diffs.of(edits, path -> Objects.requireNonNull(originals.get(path))), StandardCharsets.UTF_8);
    }

    private String script(FollowUps.Audience audience, boolean drift) {
        Build build = version.tree().build();
        Checkout checkout = version.tree().source().checkout();
        var env = new TreeMap<>(Map.of("CHIP_ARCH", arch));
        var withheld = new TreeSet<String>();
        trial.env().forEach((name, value) -> {
            // A reproducer is made to be passed on, so not even its owner's holds a secret.
            if (audience == FollowUps.Audience.OWNER
                    ? Secrecy.looksSecret(name, value)
                    : !Secrecy.isHarmless(name, value)) {
                withheld.add(name);
            } else {
                env.put(name, value);
            }
        });
        var lines = new ArrayList<String>();
        lines.add("#!/usr/bin/env bash");
        lines.add(comment("Reproduces " + id + " on " + arch + ", in " + version.origin() + "."));
        if (build != null) {
            lines.add(comment("Build it first: " + build.command()));
        }
        lines.add("simulator=" + Objects.toString(simulation.simulator(), ""));
        lines.add("commit=" + quoted(checkout == null ? "" : checkout.commit()));
        lines.add("metal_root="
                + quoted(Objects.requireNonNullElse(version.tree().source().metalRoot(), ".")));
        lines.add("test_dir=" + quoted("./" + trial.dir()));
        lines.add("setup=" + quoted(Objects.requireNonNullElse(trial.setup(), "")));
        lines.add("prepare=" + quoted(Objects.requireNonNullElse(trial.prepare(), "")));
        lines.add("test_command=" + quoted(trial.command()));
        lines.add("default_runs=" + trial.runs());
        lines.add("seconds=" + Math.max(1, trial.timeout().toSeconds()));
        lines.add("startup=" + (trial.startup() == null ? "" : trial.startup().toSeconds()));
        lines.add("variables=("
                + env.entrySet().stream()
                        .map(it -> quoted(it.getKey() + "=" + it.getValue()))
                        .collect(Collectors.joining(" "))
                + ")");
        lines.add("withheld=(" + withheld.stream().map(ShellWord::quoted).collect(Collectors.joining(" ")) + ")");
        lines.add("dispatch=" + Json.word(trial.dispatch()));
        lines.add("tests=" + quoted(Json.text(trial.tests())));
        lines.add("drift=" + (drift ? "yes" : ""));
        lines.add("declare -A plugins=()");
        if (trial.reseed()) {
            PortablePlugins.files().forEach((name, text) -> lines.add("plugins[" + name + "]=" + quoted(text)));
        }
        return String.join("\n", lines) + "\n\n" + Resource.text(Reproducer.class, "reproduce.sh");
    }

    private static String comment(String text) {
        return "# " + text.strip().replaceAll("\\R", "\n#   ");
    }
}
