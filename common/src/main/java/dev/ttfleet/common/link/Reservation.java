package dev.ttfleet.common.link;

import java.time.Instant;

/**
 * A board that is set aside for a person. Every reply lists them all; one that is left out has ended.
 *
 * @param id stays the same when it is extended
 */
public record Reservation(String id, String board, String user, Instant until) {}
