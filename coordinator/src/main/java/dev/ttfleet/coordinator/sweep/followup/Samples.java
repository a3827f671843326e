package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.model.UndelayedOutputs;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A follow-up's results, by name. A unit's key is a sample's name, a slash and the unit's number. */
final class Samples {
    private final Map<String, Sample> byName = new HashMap<>();
    private final Map<String, Board> boards = new TreeMap<>();
    private final UndelayedOutputs outputs = new UndelayedOutputs();
    private @Nullable Conclusion buildFailure;

    /** Runs of one {@code scope} have the same right output, which the {@code undelayed} ones show. */
    void observe(Observation observation, String scope, boolean undelayed) {
        if (undelayed) {
            outputs.learn(scope, observation.result().runs());
        }
        UnitReading reading = outputs.judge(scope, UnitReading.of(observation.result()));
        buildFailure = UnitReading.buildFailure(observation.result()).orElse(buildFailure);
        String name = observation.key().substring(0, observation.key().lastIndexOf('/'));
        byName.put(name, get(name).plus(reading));
        Board board = observation.board();
        if (board != null) {
            boards.put(board.id(), board);
        }
    }

    Sample get(String name) {
        return byName.getOrDefault(name, Sample.NONE);
    }

    Set<String> names() {
        return byName.keySet();
    }

    String nextKey(String name) {
        return name + "/" + get(name).units();
    }

    List<Board> boards() {
        return List.copyOf(boards.values());
    }

    Optional<Conclusion> buildFailure() {
        return Optional.ofNullable(buildFailure);
    }
}
