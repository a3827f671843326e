package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One probe's evidence.
 *
 * @param runs the runs that were scored
 * @param failures those of them that were bad
 * @param values the metric of each
 */
public record Reading(int node, @Nullable Board board, Mark mark, int runs, int failures, List<Double> values) {}
