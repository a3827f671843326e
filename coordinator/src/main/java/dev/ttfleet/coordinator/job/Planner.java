package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides what a job runs next. Does no I/O, reads no clock, and is called by one thread.
 *
 * <p>After a restart a new planner is fed the same observations and answers in the same order, with no other call
 * between them. So all that it knows must follow from those alone: a key must explain itself, and what {@link #wanted}
 * remembers between calls may only be a hint. The cost of one call must not grow with the size of the job.
 */
public interface Planner {
    /** Takes the one result that counts for a unit. It may come late, for a unit that is no longer wanted. */
    void observe(Observation observation);

    /**
     * The units worth running now, best first, made as they are asked for. The caller stops after a few per board. It
     * passes over those that are {@linkplain Situation#underWay under way}, builds trees for those it reaches, and
     * cancels a build that none of them needs. A key that has been observed never appears again.
     */
    Iterator<Unit> wanted(Situation situation);

    /** Whether a unit that is under way still matters. One that does not is withdrawn. */
    boolean stillWants(String key);

    /** Trees that it may come back to, which hosts should keep although no wanted unit needs them now. */
    default List<Tree> treesToKeep() {
        return List.of();
    }

    /** What it needs to know from git now. Each is answered once, through {@link #learn}; a failure fails the job. */
    default List<Lookup> lookups() {
        return List.of();
    }

    /** Takes the answer to a lookup, as JSON. */
    default void learn(String key, String answer) {
        throw new IllegalStateException("no lookup was asked for: " + key);
    }

    /**
     * Present once the job is done. An empty fleet is no reason to be done: the job waits. Called before {@link
     * #wanted} in each round.
     */
    Optional<Conclusion> conclusion(Situation situation);

    Progress progress();

    /** What it lacked in the last round and cannot end without, such as "a blackhole board". */
    default Optional<String> awaited() {
        return Optional.empty();
    }

    /** How it ends if what it {@linkplain #awaited awaited} does not come. {@code why} is a sentence that says so. */
    default Conclusion withoutAwaited(String why) {
        return Conclusion.incomplete(why);
    }

    /** Records for later jobs to find in the {@link Carryover}, by their keys. Asked for once, when the job ends. */
    default Map<String, Object> carryover() {
        return Map.of();
    }

    /** A copy of what is known, quick to make, that another thread can render while the planner goes on. */
    Report report();
}
