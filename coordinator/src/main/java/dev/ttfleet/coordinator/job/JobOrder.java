package dev.ttfleet.coordinator.job;

import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked and can be stored.
 *
 * @param file the job file as submitted, less credentials in URLs; a follow-up has its parent's
 * @param plan its kind's plan, as JSON
 * @param action what a follow-up that inherits nothing does with its parent's point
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
        @Nullable String action,
        boolean inherits,
        int priority) {}
