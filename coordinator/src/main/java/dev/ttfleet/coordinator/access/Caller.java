package dev.ttfleet.coordinator.access;

import dev.ttfleet.common.api.Role;

/**
 * The holder of a valid token.
 *
 * @param hash tells this token from an earlier or later one of the same name
 */
public record Caller(String name, Role role, String hash) {}
