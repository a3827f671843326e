package dev.ttfleet.agent.verdict;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a test's process ended.
 *
 * @param code null if the agent killed it
 * @param silence the limit that it passed without a verdict, if that is why
 */
public record Ending(
        @Nullable Integer code, Duration time, @Nullable Duration silence) {}
