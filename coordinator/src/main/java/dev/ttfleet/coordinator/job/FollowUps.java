package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.yaml.Value;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a kind can make of a job's results. Calls throw {@code BadInputException}, and {@code options} is the request's body.
 *
 * @param <P> the kind's plan
 */
public interface FollowUps<P> {
    /** Plans a job that goes on from another, such as a replay of one point. */
    FollowUp<P> plan(String action, Value options, P plan, Results results, Sources sources);

    /** Makes files, such as a reproducer: each one's text by its name. */
    Map<String, String> export(Value options, P plan, Results results, Sources sources, Audience audience);

    /** What one point changes in the source, as a patch. */
    String diff(String point, P plan, Results results, Sources sources);

    /**
     * What a job has stored.
     *
     * @param answers of those lookups whose keys start with a text, by their keys and in the order in which they came
     * @param report opens its JSON report
     */
    record Results(long seed, Function<String, Map<String, String>> answers, Supplier<InputStream> report) {}

    /** {@code inherits} says whether its planner is first fed all that the parent learnt. */
    record FollowUp<P>(String name, P plan, boolean inherits) {}

    /** Whom an export is for. Only the job's owner and admins may see the values of its variables. */
    enum Audience {
        OWNER,
        OTHERS
    }
}
