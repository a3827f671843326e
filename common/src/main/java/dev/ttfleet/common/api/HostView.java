package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A host as users see it.
 *
 * @param reason why it takes no work
 * @param leaves when a guest with a deadline stops its work
 * @param attempts the units and builds that it runs or holds
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record HostView(
        String name,
        boolean connected,
        @Nullable String reason,
        boolean guest,
        @Nullable Instant leaves,
        int boards,
        int cpuSeats,
        int attempts,
        @Nullable String whyNoBoard) {}
