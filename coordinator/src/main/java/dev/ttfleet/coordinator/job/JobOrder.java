package dev.ttfleet.coordinator.job;

import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked and can be stored.
 *
 * @param file the job file as submitted, less credentials in URLs; a follow-up has its parent's
 * @param plan its kind's plan, as JSON
 * @param inherits whether it starts with everything that its parent learnt
 * @param priority a job with a higher one is served first
 */
public record JobOrder(
        String kind,
        String name,
        String user,
        String file,
        String plan,
        BoardFilter boards,
        @Nullable String parent,
        boolean inherits,
        int priority) {
    /** At the usual priority. */
    public JobOrder(
            String kind,
            String name,
            String user,
            String file,
            String plan,
            BoardFilter boards,
            @Nullable String parent,
            boolean inherits) {
        this(kind, name, user, file, plan, boards, parent, inherits, 0);
    }

    public JobOrder withPriority(int next) {
        return new JobOrder(kind, name, user, file, plan, boards, parent, inherits, next);
    }
}
