package dev.ttfleet.coordinator.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.yaml.Value;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One kind of job. A kind does no I/O of its own, and knows no other kind.
 *
 * @param <P> the plan: a record with everything frozen that the planner needs. It is stored as JSON, so its fields are
 *     a format that later releases must read
 */
public interface JobKind<P> {
    /** The value of {@code kind}, and the key of the job file's section for this kind. */
    String name();

    /** What the {@code test} section means where it is silent. */
    TestDefaults defaults();

    Class<P> planType();

    /** Whether a job of this kind may say {@code boards: none}. */
    default boolean runsWithoutBoards() {
        return false;
    }

    /** Refuses what is wrong in the kind's own section whatever the source, so that a typo need not wait for a clone. */
    default void check(Value section) {}

    /** A ref in the kind's own section that stands for {@code source.ref}, so that the default branch plays no part. */
    default Optional<Value> ref(Value section) {
        return Optional.empty();
    }

    /** Checks the kind's own section against the source and freezes it. Throws {@code BadInputException}. */
    P plan(JobSpec spec, Value section, Sources sources);

    /** What the plan would do, for {@code submit --dry-run}. */
    DryRun describe(String name, P plan);

    Planner planner(P plan, long seed);

    /** For each format that its reports come in, the file name to keep it under. Always has "md" and "json". */
    Map<String, String> reportFiles(P plan);

    default Optional<FollowUps<P>> followUps() {
        return Optional.empty();
    }

    /** What a reader of one of its JSON reports, or of its overview, will open first. */
    default Highlights highlights(JsonNode report) {
        return Highlights.of(Stream.of(), Stream.of());
    }

    /** Whether its answers rest on clean builds even if its others are incremental, which they then are by default. */
    default boolean confirmsFromCleanBuilds() {
        return false;
    }
}
