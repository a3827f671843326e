package dev.ttfleet.coordinator.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Lets jobs take turns: first the highest priority, then the user who has the least, then that user's job that has the
 * least, and then the job that has waited longest.
 */
final class FairShare {
    private FairShare() {}

    /**
     * Gives turns until no job can use one.
     *
     * @param held how much of what is being shared a job has already
     * @param turn takes one more for a job, or returns false
     */
    static void takeTurns(List<Backlog> jobs, Function<Demand, Integer> held, Predicate<Backlog> turn) {
        Map<String, Integer> byUser = new HashMap<>();
        Map<Backlog, Integer> byJob = new HashMap<>();
        for (Backlog job : jobs) {
            int amount = held.apply(job.demand());
            byUser.merge(job.demand().user(), amount, Integer::sum);
            byJob.put(job, amount);
        }
        Comparator<Backlog> order = Comparator.comparing(
                        (Backlog job) -> -job.demand().priority())
                .thenComparing(job -> byUser.getOrDefault(job.demand().user(), 0))
                .thenComparing(job -> byJob.getOrDefault(job, 0))
                .thenComparing(job -> job.demand().lastServed());
        List<Backlog> hopeful = new ArrayList<>(jobs);
        while (!hopeful.isEmpty()) {
            Backlog next = Collections.min(hopeful, order);
            if (turn.test(next)) {
                byUser.merge(next.demand().user(), 1, Integer::sum);
                byJob.merge(next, 1, Integer::sum);
            } else {
                hopeful.remove(next);
            }
        }
    }
}
