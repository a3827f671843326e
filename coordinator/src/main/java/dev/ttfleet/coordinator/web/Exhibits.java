package dev.ttfleet.coordinator.web;

import java.util.Map;

/**
 * What a report file holds for its panels, which a live page would fetch.
 *
 * @param unitLogs by a point's id
 * @param attemptLogs by an attempt's number
 * @param diffs by a point's id
 */
public record Exhibits(Map<String, String> unitLogs, Map<Long, String> attemptLogs, Map<String, String> diffs) {
    public static final Exhibits NONE = new Exhibits(Map.of(), Map.of(), Map.of());
}
