package dev.ttfleet.coordinator.metrics;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.metrics.Scrape;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.engine.Watcher;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the engine's events. Every series is there from the start, so that a rate sees its first event. */
public final class WorkMeters implements Watcher {
    private static final long[] WAIT_BUCKETS = {1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600};

    private record Label(String kind, Enum<?> value) {}

    private final Map<Label, Counter> byKind = new HashMap<>();
    private final Map<Outcome, Counter> builds = new EnumMap<>(Outcome.class);
    private final Counter checkout;
    private final Counter build;
    private final Counter test;
    private final Counter treeHits;
    private final Counter treeMisses;
    private final Counter patchHits;
    private final Counter patchMisses;
    private final Timer waits;

    public WorkMeters(MeterRegistry registry, List<String> kinds) {
        for (String kind : kinds) {
            for (Outcome outcome : Outcome.values()) {
                byKind.put(
                        new Label(kind, outcome),
                        counter(
                                registry,
                                "ttfleet_units",
                                "Attempts at units that have ended",
                                "kind",
                                kind,
                                "outcome",
                                Json.word(outcome)));
            }
            for (JobState state : JobState.values()) {
                if (state.ended()) {
                    byKind.put(
                            new Label(kind, state),
                            counter(
                                    registry,
                                    "ttfleet_jobs_ended",
                                    "Jobs that have ended",
                                    "kind",
                                    kind,
                                    "state",
                                    Json.word(state)));
                }
            }
        }
        for (Outcome outcome : Outcome.values()) {
            builds.put(
                    outcome,
                    counter(
                            registry,
                            "ttfleet_builds",
                            "Preparations of a tree on a host that have ended",
                            "outcome",
                            Json.word(outcome)));
        }
        checkout = phase(registry, "checkout");
        build = phase(registry, "build");
        test = phase(registry, "test");
        String lookups = "Times that a job first needed a tree on a host";
        treeHits = counter(registry, "ttfleet_build_cache_lookups", lookups, "result", "hit");
        treeMisses = counter(registry, "ttfleet_build_cache_lookups", lookups, "result", "miss");
        String sought = "Times that a patch was sought for a commit that does not build";
        patchHits = counter(registry, "ttfleet_patch_cache_lookups", sought, "result", "hit");
        patchMisses = counter(registry, "ttfleet_patch_cache_lookups", sought, "result", "miss");
        waits = Timer.builder("ttfleet_queue_wait")
                .description("Time from a job's submission to its first build or unit")
                .serviceLevelObjectives(Arrays.stream(WAIT_BUCKETS)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(registry);
    }

    private static Counter phase(MeterRegistry registry, String phase) {
        return counter(registry, "ttfleet_phase_seconds", "Time that ended attempts took", "phase", phase);
    }

    private static Counter counter(MeterRegistry registry, String name, String help, String... labels) {
        return Counter.builder(name).description(help).tags(labels).register(registry);
    }

    @Override
    public void jobStarted(Duration waited) {
        waits.record(waited);
    }

    @Override
    public void jobEnded(JobStatus job) {
        count(byKind.get(new Label(job.kind(), job.state())));
    }

    @Override
    public void treeNeeded(boolean ready) {
        count(ready ? treeHits : treeMisses);
    }

    @Override
    public void buildEnded(Result result) {
        count(builds.get(result.outcome()));
        spend(result.timings());
    }

    @Override
    public void unitEnded(String kind, Result result) {
        count(byKind.get(new Label(kind, result.outcome())));
        spend(result.timings());
    }

    /** Any thread may call. */
    public void patchSought(boolean hit) {
        count(hit ? patchHits : patchMisses);
    }

    private void spend(Timings timings) {
        checkout.increment(Scrape.seconds(timings.checkout()));
        build.increment(Scrape.seconds(timings.build()));
        test.increment(Scrape.seconds(timings.test()));
    }

    /** A stored job can be of a kind that this release does not have. */
    private static void count(@Nullable Counter counter) {
        if (counter != null) {
            counter.increment();
        }
    }
}
