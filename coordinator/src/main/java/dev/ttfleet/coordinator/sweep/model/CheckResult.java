package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fresh runs of a point on one board, and the baseline's runs that they were compared with.
 *
 * @param shown the ways in which they differ
 * @param decided false if the runs ended with neither a difference nor a clean bill
 */
public record CheckResult(
        String point,
        int count,
        String arch,
        String board,

        Tally runs,
        Tally baseline,
        List<Symptom> shown,
        boolean decided,
        @Nullable String evidence) {}
