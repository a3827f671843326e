package dev.ttfleet.common.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token as {@code GET /tokens} lists it.
 *
 * @param token the token itself, only in the reply to the request that made it
 */
public record TokenView(
        String name,
        Role role,
        Instant created,
        @Nullable Instant revoked,
        @Nullable Instant expires,
        @Nullable String token) {}
