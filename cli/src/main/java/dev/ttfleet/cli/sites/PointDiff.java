package dev.ttfleet.cli.sites;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.patch.Diffs;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The edits of the point with a given id, as a patch. */
public final class PointDiff {
    private static final Pattern DELAY =
            Pattern.compile("(.+?)(?::(nops|cycles))?(?::core(\\d{1,3})\\.(\\d{1,3}))?:(\\d{1,7})");

    private PointDiff() {}

    public static byte[] of(List<Scan> scans, String point) {
        // Every architecture gets the same edits.
        String id = point.replaceFirst("(:\\d+)/\\w+$", "$1");
        for (Scan scan : scans) {
            String ref = scan.ref();
            String prefix = ref == null ? "" : NamedDelay.safe(ref) + "@";
            if (id.startsWith(prefix)) {
                List<NamedDelay> delays = Stream.of(
                                id.substring(prefix.length()).split("\\+", -1))
                        .map(it -> delay(scan.hooks(), it))
                        .toList();
                return Diffs.of(
                        Injection.edits(scan.hooks(), delays),
                        path -> scan.files().apply(path).orElseThrow());
            }
        }
        throw new BadInputException("this job compares refs, so a point starts with one, as in "
                + NamedDelay.safe(String.valueOf(scans.get(0).ref())) + "@" + id);
    }

    private static NamedDelay delay(AutoHooks hooks, String text) {
        Matcher parts = DELAY.matcher(text);
        if (!parts.matches()) {
            throw new BadInputException("--diff takes ACTOR:SITE:COUNT, such as math:start:37, not " + text);
        }
        String name = parts.group(1);
        NamedDelay.Measure unit = parts.group(2) == null
                ? null
                : NamedDelay.Measure.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
        TensixCore core = parts.group(3) == null
                ? null
                : new TensixCore(Integer.parseInt(parts.group(3)), Integer.parseInt(parts.group(4)));
        if (core != null && hooks.scanned().stream().anyMatch(ActorSites::llkTest)) {
            throw new BadInputException("the host picks a tt-llk test's core, so " + text + " is no point");
        }
        NamedDelay found = hooks.delays().stream()
                .filter(it -> spellings(it).anyMatch(name::equals))
                .findFirst()
                .orElseThrow(() -> new BadInputException("there is no site " + name + "; "
                        + Nearest.to(
                                        name,
                                        hooks.delays().stream()
                                                .map(NamedDelay::name)
                                                .toList())
                                .map(near -> "did you mean " + near + "?")
                                .orElse("without --diff, this command lists them")));
        return new NamedDelay(
                found.actor(),
                found.position(),
                Integer.parseInt(parts.group(5)),
                found.filler(),
                found.placement(),
                unit,
                core);
    }

    /** A timed wait has no filler, and a user may leave out the placement too, to get the first. */
    private static Stream<String> spellings(NamedDelay delay) {
        return Stream.of(
                        delay,
                        new NamedDelay(delay.actor(), delay.position(), 0, null, delay.placement(), null, null),
                        NamedDelay.at(delay.actor(), delay.position()))
                .map(NamedDelay::name);
    }
}
