package dev.ttfleet.cli.sites;

import dev.ttfleet.cli.terminal.Table;
import dev.ttfleet.cli.terminal.Text;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sites and refusals as {@code ttfleet sites} prints them. In JSON it is this record. */
public record Listing(List<Entry> actors) {
    private static final int MOST_MISSING = 8;

    /** One actor. */
    public record Entry(
            String actor,
            ActorRole role,
            String file,
            @Nullable String ref,
            List<Place> sites,
            List<Refusal> refusals,
            List<String> missingIncludes) {}

    /** One site. */
    public record Place(String name, String file, int line, List<Placement> placements) {}

    public static Listing of(List<Scan> scans) {
        return new Listing(scans.stream()
                .flatMap(scan -> scan.hooks().scanned().stream().map(it -> entry(scan, it)))
                .toList());
    }

    private static Entry entry(Scan scan, ActorSites actor) {
        Kernel kernel = actor.kernel();
        List<Place> sites = actor.sites().stream()
                .map(it -> new Place(it.name(), it.file(), it.line(), it.placements()))
                .toList();
        return new Entry(
                kernel.actor(), kernel.role(), kernel.file(), scan.ref(), sites, actor.refusals(), actor.missing());
    }

    public String text() {
        var parts = new ArrayList<String>();
        for (Entry entry : actors) {
            var table = new Table();
            entry.sites().forEach(it -> table.row("", it.name(), it.file() + ":" + it.line(), sides(it)));
            entry.refusals()
                    .forEach(it -> table.row("", it.name(), it.file() + ":" + it.line(), "refused: " + it.reason()));
            String title =
                    entry.actor() + " (" + entry.file() + (entry.ref() == null ? "" : " on " + entry.ref()) + ")";
            parts.add((Text.line(title) + ": " + counts(List.of(entry)) + "\n" + table).stripTrailing());
        }
        parts.add("In all: " + counts(actors));
        List<String> missing = actors.stream()
                .flatMap(it -> it.missingIncludes().stream())
                .distinct()
                .sorted()
                .toList();
        if (!missing.isEmpty()) {
            int more = missing.size() - MOST_MISSING;
            parts.add(Text.line("Includes that were not found, and so not searched: "
                    + missing.stream().limit(MOST_MISSING).collect(Collectors.joining(", "))
                    + (more > 0 ? " and " + more + " more" : "") + ". Their folders go in include_dirs, or after -I."));
        }
        return String.join("\n\n", parts);
    }

    private static String sides(Place site) {
        return site.placements().equals(List.of(Placement.AFTER))
                ? ""
                : site.placements().stream().map(Json::word).collect(Collectors.joining(", "));
    }

    private static String counts(List<Entry> entries) {
        int sites = entries.stream().mapToInt(it -> it.sites().size()).sum();
        int refusals = entries.stream().mapToInt(it -> it.refusals().size()).sum();
        return Nouns.count(sites, "site") + (refusals == 0 ? "" : ", " + refusals + " refused");
    }
}
