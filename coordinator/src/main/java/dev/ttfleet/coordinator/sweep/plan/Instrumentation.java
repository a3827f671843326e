package dev.ttfleet.coordinator.sweep.plan;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.sites.Site;
import java.util.List;

/** The places in one version of the source where delays can go, and the edits that put them there. */
public interface Instrumentation {
    /** Whether ttfleet placed the hooks. Only then is a hook that leaves no trace in the binary an invalid point. */
    boolean automatic();

    /** In the order in which they are swept. */
    List<Actor> actors();

    /** Each position, with each filler and placement, at count 0; in the order of the actors. */
    List<NamedDelay> delays();

    /** Whether a run of the test must first show its kernels or their headers. */
    default boolean awaitsFirstRun() {
        return false;
    }

    default Site.Priority priority(NamedDelay delay) {
        return Site.Priority.ORDINARY;
    }

    /** Whether two actors can be delayed at once. */
    boolean combine(Actor one, Actor other);

    /**
     * The edits for none, one or two delays. Even the baseline has an edit, so that it runs in the same view and JIT
     * cache as the points whose binaries are compared with its own.
     */
    List<Edit> edits(List<NamedDelay> delays);

    default Actor actor(String name) {
        return actors().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
