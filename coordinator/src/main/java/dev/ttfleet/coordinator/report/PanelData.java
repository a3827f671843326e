package dev.ttfleet.coordinator.report;

import java.util.Map;

/**
 * What a report file holds for its panels, which a live page would fetch.
 *
 * @param unitLogs by a point's id
 * @param attemptLogs by an attempt's number
 * @param diffs by a point's id
 */
public record PanelData(Map<String, String> unitLogs, Map<Long, String> attemptLogs, Map<String, String> diffs) {
    public static final PanelData NONE = new PanelData(Map.of(), Map.of(), Map.of());
}
