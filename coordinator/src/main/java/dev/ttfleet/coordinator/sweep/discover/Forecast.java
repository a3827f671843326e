package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Coverage;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.LiveSetup;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
        Duration compiledWork = Duration.ZERO;
        Duration work = Duration.ZERO;
        boolean anyLive = false;
        String slowest = Collections.min(
                boards.keySet(),
                Comparator.comparingInt(
                        it -> Objects.requireNonNull(boards.get(it)).size()));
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
            LiveSetup live = LiveSetup.of(plan, version, slowest).orElse(LiveSetup.none(""));
            long running = (long) live.running().size() * plan.counts().size();
            long points = (long) (hooks.delays().size() - live.neverRun().size())
                    * plan.counts().size();
            Duration pointTime = Objects.requireNonNull(hooks.discovery()).pointTime();
            work = work.plus(pointTime.multipliedBy(points - running))
                    .plus(live.runTime().multipliedBy(running * plan.trial().runs()));
            compiledWork = compiledWork.plus(pointTime.multipliedBy(running));
            anyLive |= running > 0;
        }
        int fewest = Objects.requireNonNull(boards.get(slowest)).size();
        lines.add(Nouns.count(plan.points(), "point") + " of "
                + Nouns.count(plan.trial().runs(), "run") + " will take " + roughly(work.dividedBy(fewest)) + " on "
                + Nouns.count(fewest, "board") + (anyLive ? " with live delays" : "")
                + ", and longer if there are hits to confirm.");
        if (plan.budget() != null) {
            lines.add("It stops sooner if its budget runs out.");
        } else if (anyLive && plan.delays() == Delays.AUTO) {
            lines.add("If nothing reproduces, compiled points follow, and take "
                    + roughly(compiledWork.dividedBy(fewest)) + "; 'delays: live' or --delays live leaves them out.");
        }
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
