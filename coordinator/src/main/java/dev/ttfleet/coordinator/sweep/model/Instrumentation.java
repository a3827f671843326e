package dev.ttfleet.coordinator.sweep.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Optional;

/** The places in one version of the source where delays can go. */
@JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
@JsonSubTypes({@JsonSubTypes.Type(ManualHooks.class), @JsonSubTypes.Type(AutoHooks.class)})
public sealed interface Instrumentation permits ManualHooks, AutoHooks {
    /** The job's value of {@code sweep.hooks}. */
    String kind();

    /** Whether a hook that leaves no trace in the binary was compiled out, which makes its site dead. */
    boolean mayBeCompiledOut();

    boolean supportsTimedWait();

    /** Why a delay cannot be kept to one core, if it cannot. */
    Optional<String> obstacleToCores();

    /** Empty where the user placed the hook. */
    default Optional<Site> siteOf(NamedDelay delay) {
        return Optional.empty();
    }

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

    default Actor actor(String name) {
        return actors().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
