package dev.ttfleet.common.link;

/**
 * An operator's request to reset a board's group. It approves a reset that waits for a person, and lifts a quarantine
 * if the board then verifies. It is repeated until the agent has taken it.
 */
public record BoardOrder(String id, String board) {}
