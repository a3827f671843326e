package dev.ttfleet.common.api;

import org.jspecify.annotations.Nullable;

/** The body of {@code POST /tokens}. {@code expiresIn} is a time such as 12h. */
public record TokenRequest(String name, Role role, @Nullable String expiresIn) {}
