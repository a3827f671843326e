package dev.ttfleet.coordinator.job;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked and can be stored.
 *
 * @param file the job file as submitted, less credentials in URLs; a follow-up has its parent's
 * @param plan its kind's plan, as JSON
 * @param action what a follow-up that inherits nothing does with its parent's point
 * @param inherits whether it starts with everything that its parent learnt
 * @param priority a job with a higher one is served first
 * @param parameters those of the request that submitted it, which its file needs to mean the same again
 */
public record JobOrder(
        String kind,
        String name,
        String user,
        String file,
        String plan,
        BoardFilter boards,
        @Nullable String parent,
        @Nullable String action,
        boolean inherits,
        int priority,
        @Nullable Map<String, String> parameters) {
    public JobOrder submittedWith(Map<String, String> query) {
        return new JobOrder(kind, name, user, file, plan, boards, parent, action, inherits, priority, query);
    }
}
