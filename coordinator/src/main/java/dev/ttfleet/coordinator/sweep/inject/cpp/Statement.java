package dev.ttfleet.coordinator.sweep.inject.cpp;

import org.jspecify.annotations.Nullable;

/**
 * A statement, by the indices of its first and last tokens.
 *
 * @param block the same for all statements that run one after another, unconditionally
 * @param braces whether something in front may govern this statement alone, so that a hook has to share its braces
 * @param noHook why no hook can go on either side
 * @param noHookAfter why none can follow it
 */
public record Statement(
        int first,
        int last,
        int block,
        boolean braces,
        @Nullable String noHook,
        @Nullable String noHookAfter) {}
