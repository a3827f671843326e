package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Coverage;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What a sweep tells its user before the first point: the kernels and sites that it found, and the likely time. */
public final class Forecast {
    private Forecast() {}

    /** {@code boards} has the ids of each architecture's boards. The one with the fewest takes the longest. */
    public static List<String> of(SweepPlan plan, Map<String, List<String>> boards) {
        var lines = new ArrayList<String>();
        Duration work = Duration.ZERO;
        for (SourceVersion version : plan.versions()) {
            AutoHooks hooks = (AutoHooks) version.hooks();
            Map<String, List<ActorSites>> byFile = hooks.scanned().stream()
                    .collect(Collectors.groupingBy(it -> it.kernel().file(), LinkedHashMap::new, Collectors.toList()));
            lines.add((version.ref() == null ? "The test" : "At " + version.ref() + " the test") + " has "
                    + Nouns.count(
                            hooks.scanned().stream()
                                    .mapToInt(it -> it.sites().size())
                                    .sum(),
                            "site") + " in " + Nouns.count(byFile.size(), "kernel") + ":");
            byFile.forEach((file, actors) -> lines.add("  " + file + ": "
                    + actors.stream()
                            .map(it -> it.kernel().actor() + " " + it.sites().size())
                            .collect(Collectors.joining(", "))));
            lines.addAll(Coverage.gaps(version, boards.keySet()));
            work = work.plus(Objects.requireNonNull(hooks.discovery())
                    .pointTime()
                    .multipliedBy((long) hooks.delays().size() * plan.counts().size()));
        }
        int fewest = boards.values().stream().mapToInt(List::size).min().orElseThrow();
        lines.add(Nouns.count(plan.points(), "point") + " of "
                + Nouns.count(plan.trial().runs(), "run") + " will take " + roughly(work.dividedBy(fewest)) + " on "
                + Nouns.count(fewest, "board") + ", and longer if there are hits to confirm.");
        return lines;
    }

    private static String roughly(Duration time) {
        long minutes = Math.round(time.toSeconds() / 60.0);
        return minutes < 1
                ? "under a minute"
                : "about "
                        + (minutes < 120
                                ? Nouns.count(minutes, "minute")
                                : Nouns.count(Math.round(minutes / 60.0), "hour"));
    }
}
