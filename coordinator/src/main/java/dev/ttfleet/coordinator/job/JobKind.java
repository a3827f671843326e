package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import java.util.Map;
import java.util.Optional;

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

    /**
     * Plans a new job that goes on from another, such as a replay of one point.
     *
     * @param state a private planner that has been fed everything that the parent has learnt
     * @param options the request's body
     */
    default FollowUp<P> followUp(String action, Value options, P parent, Planner state, Sources sources) {
        throw new BadInputException("a " + name() + " job has no follow-up called " + action);
    }

    /**
     * Makes files from what a job has learnt, such as a reproducer.
     *
     * @return each file's text by its name
     */
    default Map<String, String> export(Value options, P plan, Planner state, Sources sources, Audience audience) {
        throw new BadInputException("a " + name() + " job has nothing to export");
    }

    /** Whom an export is for. Only the job's owner and admins may see the values of its variables. */
    enum Audience {
        OWNER,
        OTHERS
    }

    /** What one point changes in the source, as a patch. Any thread may call. */
    default String diff(String point, Report report, Sources sources) {
        throw new BadInputException("a " + name() + " job has no points, so it has no diff of one");
    }

    /**
     * A job that goes on from another.
     *
     * @param inherits whether its planner is first fed everything that the parent learnt
     */
    record FollowUp<P>(String name, P plan, boolean inherits) {}

    /** Whether its answers rest on clean builds even if its others are incremental, which they then are by default. */
    default boolean confirmsFromCleanBuilds() {
        return false;
    }
}
