package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Repair;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a stage has learnt that bears on one commit's next build. A copy, for a lookup to read.
 *
 * @param failures the commit's own, in order
 * @param neighbours the recipes that built other commits, nearest first
 * @param futile what did not mend other commits
 * @param spent for each call that need not be made again, how it went
 */
record StageKnowledge(List<Failure> failures, List<Recipe> neighbours, Set<Futile> futile, Map<Call, String> spent) {
    /** A recipe that failed on a commit with these errors. */
    record Futile(Set<String> symptom, Recipe recipe) {}

    /** A call for the fixer, given the patches that there were. */
    record Call(String signature, long newestPatch) {
        static Call of(Repair repair) {
            return new Call(repair.signature(), repair.newestPatch());
        }
    }

    /** The signatures of a commit's builds without patches. */
    static Set<String> symptom(List<Failure> failures) {
        return failures.stream()
                .filter(failure -> failure.step().repair() == null
                        && failure.recipe().changes().isEmpty())
                .map(Failure::signature)
                .collect(Collectors.toSet());
    }
}
