package dev.ttfleet.common.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ttfleet.common.work.Outcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try at a unit or a build. Every attempt stays visible, whether or not it counted.
 *
 * @param unit the unit's key; null for a build
 * @param outcome null while it is open
 * @param counted whether its result is the one that the report uses
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record AttemptView(
        String id,
        long number,
        @Nullable String unit,
        String host,
        List<String> boards,
        Instant assigned,
        @Nullable Outcome outcome,
        @Nullable String reason,
        boolean counted) {}
