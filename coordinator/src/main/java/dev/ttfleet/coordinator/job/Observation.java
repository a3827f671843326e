package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import org.jspecify.annotations.Nullable;

/**
 * The result that counts for a unit. Its outcome {@linkplain Outcome#settles settles} the unit.
 *
 * @param attempt names the log; for a failed build, the build's
 * @param board where it ran; null if it never reached one
 * @param preparation the checkout and build that this job had done for the unit's tree on that host; on the first
 *     observation that used them only, so that they add up
 */
public record Observation(
        String key,
        String attempt,
        @Nullable Board board,
        Result result,
        @Nullable Timings preparation) {}
