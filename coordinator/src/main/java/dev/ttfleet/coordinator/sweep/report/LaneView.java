package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.coordinator.sweep.plan.Series;
import java.util.List;

/**
 * One series on one architecture.
 *
 * @param arch empty until a board has reported
 * @param measurements one for each of the series' counts
 * @param settled whether every count has run and every hit has been checked
 */
public record LaneView(
        Series series,
        String arch,
        Strip measurements,
        boolean dead,
        boolean settled,
        List<FindingView> findings,
        List<CheckView> checks) {
    Census census() {
        return measurements.census();
    }

    boolean failed() {
        return census().failures() > 0;
    }

    /** The points whose first measurement has a failure. */
    List<PointView> failing() {
        return measurements
                .failing()
                .mapToObj(index -> new PointView(this, index))
                .toList();
    }
}
