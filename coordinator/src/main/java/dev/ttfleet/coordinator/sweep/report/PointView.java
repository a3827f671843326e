package dev.ttfleet.coordinator.sweep.report;

/** One count of a lane, by its index among the lane's counts. */
record PointView(LaneView lane, int index) {
    int count() {
        return lane.series().counts().get(index);
    }

    Measurement measurement() {
        return lane.measurements().get(index);
    }
}
