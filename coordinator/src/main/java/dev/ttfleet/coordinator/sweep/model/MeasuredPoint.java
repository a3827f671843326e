package dev.ttfleet.coordinator.sweep.model;

/** One count of a lane, by its index among the lane's counts. */
public record MeasuredPoint(LaneSnapshot lane, int index) {
    public int count() {
        return lane.series().counts().get(index);
    }

    public Measurement measurement() {
        return lane.measurements().get(index);
    }
}
