package dev.ttfleet.common.api;

/** The body of {@code POST /tokens}. */
public record TokenRequest(String name, Role role) {}
