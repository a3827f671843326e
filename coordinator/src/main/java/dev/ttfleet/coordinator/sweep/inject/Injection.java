package dev.ttfleet.coordinator.sweep.inject;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.inject.manual.DefineLines;
import dev.ttfleet.coordinator.sweep.inject.source.Delay;
import dev.ttfleet.coordinator.sweep.inject.source.Hooks;
import dev.ttfleet.coordinator.sweep.inject.source.LiveHooks;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Instrumentation;
import dev.ttfleet.coordinator.sweep.model.ManualHooks;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns delays into edits of the source. */
public final class Injection {
    private Injection() {}

    /**
     * The edits for none, one or two delays. Even the baseline has an edit, so that it runs in the same JIT cache as the
     * points whose binaries are compared with its own.
     */
    public static List<Edit> edits(Instrumentation hooks, List<NamedDelay> delays) {
        return hooks instanceof AutoHooks auto ? atSites(auto, delays) : DefineLines.edits((ManualHooks) hooks, delays);
    }

    /** The edits that compile a table's live hooks in. */
    public static List<Edit> edits(AutoHooks hooks, HookTable table) {
        return LiveHooks.edits(
                table, table.hooks().stream().map(it -> resolve(hooks, it)).toList());
    }

    private static List<Edit> atSites(AutoHooks hooks, List<NamedDelay> delays) {
        List<Edit> edits =
                Hooks.edits(delays.stream().map(it -> resolve(hooks, it)).toList());
        if (!edits.isEmpty()) {
            return edits;
        }
        ActorSites first = hooks.scanned().get(0);
        String path = first.kernel().file();
        return List.of(
                new Edit(path, Objects.requireNonNull(first.files().get(path)).sha256(), List.of()));
    }

    private static Delay resolve(AutoHooks hooks, NamedDelay named) {
        ActorSites actor = hooks.sitesOf(named);
        Site site = hooks.site(named);
        Placement placement = site.placements().stream()
                .filter(it -> named.placement() == null || Json.word(it).equals(named.placement()))
                .findFirst()
                .orElseThrow();
        Filler filler = named.unit() == NamedDelay.Measure.CYCLES
                ? null
                : filler(hooks.options(), actor.kernel().role(), named.filler());
        return new Delay(actor, site, placement, filler, named.count(), named.core());
    }

    private static Filler filler(SiteOptions options, ActorRole role, @Nullable String name) {
        return options.fillersFor(role).stream()
                .filter(it -> name == null || it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
