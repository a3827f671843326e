package dev.ttfleet.coordinator.job;

import java.util.function.Function;

/**
 * A question for git, asked away from the deciding thread. The answer is stored with the job's results.
 *
 * @param key stable within the job
 * @param question returns a record; it must not touch the planner
 */
public record Lookup(String key, Function<Sources, Object> question) {}
