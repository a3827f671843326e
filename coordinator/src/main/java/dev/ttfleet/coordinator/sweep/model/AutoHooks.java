package dev.ttfleet.coordinator.sweep.model;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.ttfleet.common.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    private static final Interner<Object> SHARED = Interners.newWeakInterner();

    /** The same, sharing its large parts with equal ones. A suite has the same kernels in many tests. */
    public AutoHooks interned() {
        return new AutoHooks(
                shared(options),
                scanned.stream().map(AutoHooks::shared).toList(),
                preview,
                discovery == null
                        ? null
                        : new Discovery(
                                discovery.archs(),
                                shared(discovery.omitted()),
                                discovery.gaps(),
                                discovery.pointTime(),
                                discovery.live()));
    }

    @SuppressWarnings("unchecked")
    public static <T> T shared(T value) {
        return (T) SHARED.intern(value);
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
    public String kind() {
        return "auto";
    }

    @Override
    public boolean mayBeCompiledOut() {
        return true;
    }

    @Override
    public boolean supportsTimedWait() {
        return true;
    }

    @Override
    public Optional<String> obstacleToCores() {
        return scanned.stream()
                .filter(ActorSites::llkTest)
                .findAny()
                .map(it -> "does not apply to a tt-llk test, where the host picks the one core");
    }

    @Override
    public Optional<Site> siteOf(NamedDelay delay) {
        return Optional.of(site(delay));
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

    public Site site(NamedDelay delay) {
        return sitesOf(delay).site(delay.position()).orElseThrow();
    }

    public ActorSites sitesOf(NamedDelay delay) {
        return scanned.stream()
                .filter(it -> it.kernel().actor().equals(delay.actor()))
                .findFirst()
                .orElseThrow();
    }

    /** Names a delay's site in the same way in every test that runs its kernel. */
    public String siteId(NamedDelay delay) {
        Kernel kernel = sitesOf(delay).kernel();
        return kernel.file() + ":" + Json.word(kernel.role()) + ":" + delay.position();
    }
}
