package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import org.jspecify.annotations.Nullable;

/**
 * One actor's delay at one site.
 *
 * @param filler null for a timed wait of {@code count} cycles
 * @param count at 0 nothing is emitted, unless there is a core: that gives the core's guard-only control
 * @param core null for every core
 */
public record Delay(
        ActorSites actor,
        Site site,
        Placement placement,
        @Nullable Filler filler,
        int count,
        @Nullable TensixCore core) {
    public Delay {
        if (count < 0 || !site.placements().contains(placement)) {
            throw new IllegalArgumentException("no delay of " + count + " can go " + placement + " " + site.name());
        }
        if (filler != null && !filler.roles().contains(actor.kernel().role())) {
            throw new IllegalArgumentException(actor.kernel().actor() + " cannot issue " + filler.name());
        }
        if (core != null && actor.llkTest()) {
            throw new IllegalArgumentException("a tt-llk test cannot tell which core it is on");
        }
    }
}
