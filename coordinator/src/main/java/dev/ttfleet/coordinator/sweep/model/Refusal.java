package dev.ttfleet.coordinator.sweep.model;

/**
 * A synchronisation call that cannot be hooked safely.
 *
 * @param name what the site would be called
 * @param reason a phrase such as "inside a replay recording"
 */
public record Refusal(String name, String file, int line, String reason) {}
