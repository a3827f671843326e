package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Edit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one point that a follow-up of a sweep is about.
 *
 * @param symptom what the point showed, if it showed anything
 * @param boards those to use if any of them is there, best first
 * @param onlyThose whether to wait for one of {@code boards} rather than use another
 * @param sick boards that fail with no delay
 * @param runs for a replay
 * @param patches for a minimization, the edits of each of the plan's reduction patches
 */
public record Focus(
        Action action,
        Series series,
        int count,
        String arch,
        @Nullable Symptom symptom,
        List<String> boards,
        boolean onlyThose,
        List<String> sick,
        int runs,
        List<List<Edit>> patches) {
    public enum Action {
        REPLAY,
        MINIMIZE
    }

    public String id() {
        return series.id(count);
    }

    /** The boards to run on, out of those that a job has now, best first. */
    public List<String> usable(List<Board> present) {
        List<String> all = present.stream()
                .filter(it -> it.arch().equals(arch))
                .map(Board::id)
                .toList();
        List<String> named = boards.stream().filter(all::contains).toList();
        if (onlyThose) {
            return named;
        }
        List<String> healthy = Stream.concat(named.stream(), all.stream().filter(it -> !sick.contains(it)))
                .distinct()
                .toList();
        return healthy.isEmpty() ? all : healthy;
    }
}
