package dev.ttfleet.common.api;

import java.util.List;

/**
 * What a job would do. Nothing is stored for it.
 *
 * @param size the number of {@code noun}: 500 "points"
 * @param details a line each: the frozen commit, the actors and their positions
 */
public record DryRun(String kind, String name, long size, String noun, List<String> details) {}
