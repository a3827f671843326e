package dev.ttfleet.common.work;

import org.jspecify.annotations.Nullable;

/**
 * What a board is, as opposed to how it is doing.
 *
 * @param id the serial in lower case, or {@code serial/asic-id} for a chip of a Galaxy
 * @param type {@code n150}, {@code p150a}, {@code galaxy-wormhole} and so on
 * @param arch {@code wormhole} or {@code blackhole}
 * @param simulated whether the agent found it under another {@code system_root} than {@code /}
 */
public record Board(
        String id,
        String serial,
        String host,
        String type,
        String arch,
        @Nullable String firmware,
        boolean simulated) {}
