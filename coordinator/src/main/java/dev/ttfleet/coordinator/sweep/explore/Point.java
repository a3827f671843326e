package dev.ttfleet.coordinator.sweep.explore;

import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import java.util.List;
import java.util.stream.IntStream;

/** One count of a lane, by its index among the lane's counts. */
public record Point(Lane lane, int index) {
    public int count() {
        return lane.series().counts().get(index);
    }

    public String id() {
        return lane.series().id(count());
    }

    public List<NamedDelay> delays() {
        return lane.series().delaysAt(count());
    }

    public Measurement measurement() {
        return lane.measurement(index);
    }

    public List<Point> neighbours() {
        return IntStream.of(index - 1, index + 1)
                .filter(it -> it >= 0 && it < lane.size())
                .mapToObj(it -> new Point(lane, it))
                .toList();
    }

    public boolean awaitsSecondLook() {
        return lane.awaitsSecondLook(index);
    }
}
