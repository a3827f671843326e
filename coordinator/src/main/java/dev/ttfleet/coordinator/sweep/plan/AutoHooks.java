package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.sites.ActorSites;
import dev.ttfleet.coordinator.sweep.sites.Delay;
import dev.ttfleet.coordinator.sweep.sites.Filler;
import dev.ttfleet.coordinator.sweep.sites.Hooks;
import dev.ttfleet.coordinator.sweep.sites.Placement;
import dev.ttfleet.coordinator.sweep.sites.Role;
import dev.ttfleet.coordinator.sweep.sites.Site;
import dev.ttfleet.coordinator.sweep.sites.SiteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hooks that ttfleet places itself, at the sites that a scan of the kernels found.
 *
 * @param scanned empty until a first run has shown the kernels, where the job names no actors
 * @param preview whether the scan was made at submission, and a first run is yet to show the headers
 * @param discovery null until a first run has been scanned
 */
public record AutoHooks(
        SiteOptions options,
        List<ActorSites> scanned,
        boolean preview,
        @Nullable Discovery discovery) implements Instrumentation {
    public AutoHooks(SiteOptions options, List<ActorSites> scanned) {
        this(options, scanned, false, null);
    }

    @Override
    public boolean awaitsFirstRun() {
        return preview || scanned.isEmpty();
    }

    @Override
    public Site.Priority priority(NamedDelay delay) {
        return site(delay).priority();
    }

    @Override
    public boolean automatic() {
        return true;
    }

    @Override
    public List<Actor> actors() {
        return scanned.stream()
                .map(ActorSites::kernel)
                .map(it -> new Actor(it.actor(), it.role(), it.file()))
                .toList();
    }

    @Override
    public List<NamedDelay> delays() {
        boolean sweepsPlacements = !options.placements().equals(SiteOptions.DEFAULT.placements());
        var delays = new ArrayList<NamedDelay>();
        for (ActorSites actor : scanned) {
            for (Site site : actor.sites()) {
                for (Filler filler : options.fillersFor(actor.kernel().role())) {
                    for (Placement placement : site.placements()) {
                        delays.add(new NamedDelay(
                                actor.kernel().actor(),
                                site.name(),
                                0,
                                options.fillers().isEmpty() ? null : filler.name(),
                                sweepsPlacements ? Json.word(placement) : null,
                                null,
                                null));
                    }
                }
            }
        }
        return delays;
    }

    @Override
    public boolean combine(Actor one, Actor other) {
        return true;
    }

    @Override
    public List<Edit> edits(List<NamedDelay> delays) {
        List<Edit> edits = Hooks.edits(delays.stream().map(this::resolve).toList());
        if (!edits.isEmpty()) {
            return edits;
        }
        ActorSites first = scanned.get(0);
        String path = first.kernel().file();
        return List.of(
                new Edit(path, Objects.requireNonNull(first.files().get(path)).sha256(), List.of()));
    }

    public Site site(NamedDelay delay) {
        return sitesOf(delay).site(delay.position()).orElseThrow();
    }

    private ActorSites sitesOf(NamedDelay delay) {
        return scanned.stream()
                .filter(it -> it.kernel().actor().equals(delay.actor()))
                .findFirst()
                .orElseThrow();
    }

    private Delay resolve(NamedDelay named) {
        ActorSites actor = sitesOf(named);
        Site site = site(named);
        Placement placement = site.placements().stream()
                .filter(it -> named.placement() == null || Json.word(it).equals(named.placement()))
                .findFirst()
                .orElseThrow();
        Filler filler = named.unit() == NamedDelay.Measure.CYCLES
                ? null
                : filler(actor.kernel().role(), named.filler());
        return new Delay(actor, site, placement, filler, named.count(), named.core());
    }

    private Filler filler(Role role, @Nullable String name) {
        return options.fillersFor(role).stream()
                .filter(it -> name == null || it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
