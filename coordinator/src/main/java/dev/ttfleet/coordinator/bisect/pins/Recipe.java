package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Checkout;
import java.util.List;
import java.util.stream.Stream;

/**
 * The code of a repository that holds a pin, apart from that pin and the job's revert.
 *
 * @param base an uplift, or its parent
 */
public record Recipe(Checkout base, boolean isUplift, List<Change> changes) {
    Recipe with(List<Change> more) {
        return new Recipe(
                base, isUplift, Stream.concat(changes.stream(), more.stream()).toList());
    }

    Recipe plain() {
        return new Recipe(base, isUplift, List.of());
    }

    public List<String> labels() {
        return changes.stream().map(Change::label).toList();
    }

    public String describe() {
        return (isUplift ? "the uplift" : "the uplift's parent")
                + (changes.isEmpty() ? "" : " plus " + String.join(", ", labels()));
    }
}
