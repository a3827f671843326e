package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.plan.NamedDelay;
import dev.ttfleet.coordinator.sweep.report.Measurement;
import java.util.List;
import java.util.stream.IntStream;

/** One count of a lane, by its index among the lane's counts. */
record Point(Lane lane, int index) {
    int count() {
        return lane.series().counts().get(index);
    }

    String id() {
        return lane.series().id(count());
    }

    List<NamedDelay> delays() {
        return lane.series().delaysAt(count());
    }

    Measurement measurement() {
        return lane.measurement(index);
    }

    List<Point> neighbours() {
        return IntStream.of(index - 1, index + 1)
                .filter(it -> it >= 0 && it < lane.size())
                .mapToObj(it -> new Point(lane, it))
                .toList();
    }
}
