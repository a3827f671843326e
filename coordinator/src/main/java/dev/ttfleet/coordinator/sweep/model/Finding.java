package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * The counts of one series that are confirmed to differ from the baseline in one way.
 *
 * @param confirmations one for each count, ascending
 * @param cleanOn the boards that were tried and did not show it
 */
public record Finding(
        Series series,
        String arch,
        Symptom kind,
        List<CheckResult> confirmations,
        List<String> shownOn,
        List<String> cleanOn) {
    public List<Integer> counts() {
        return confirmations.stream().map(CheckResult::count).toList();
    }

    public List<String> onlyOn() {
        return cleanOn.isEmpty() ? List.of() : shownOn;
    }

    /** The count that differs most; among equals the middle one, which best survives a small change of timing. */
    public CheckResult best() {
        double sign = kind == Symptom.MASKING ? -1 : 1;
        double most = confirmations.stream()
                .mapToDouble(it -> sign * kind.rate(it.runs()).value())
                .max()
                .orElseThrow();
        List<CheckResult> equals = confirmations.stream()
                .filter(it -> sign * kind.rate(it.runs()).value() >= most)
                .toList();
        return equals.get((equals.size() - 1) / 2);
    }

    /** The ends of the range that the window touches, past which it may go on. Below count 1 there is nothing. */
    public List<String> edges() {
        List<Integer> range = series.counts();
        var edges = new ArrayList<String>();
        if (series.with() == null && range.get(0) > 1 && confirmations.get(0).count() == range.get(0)) {
            edges.add("lower");
        }
        if (series.with() == null
                && confirmations.get(confirmations.size() - 1).count() == range.get(range.size() - 1)) {
            edges.add("upper");
        }
        return edges;
    }

    public String line(boolean withArch) {
        CheckResult best = best();
        return series.title() + (withArch ? " on " + arch : "") + ": " + Json.word(kind) + " at "
                + (confirmations.size() == 1 ? "count " : "counts ")
                + Counts.abridge(counts()) + " (" + kind.rate(best.runs()).fraction() + " runs, baseline "
                + kind.rate(best.baseline()).fraction() + ")"
                + (cleanOn.isEmpty() ? "" : ", only on " + String.join(", ", shownOn));
    }
}
