package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The counts of one series that are confirmed to differ from the baseline in one way.
 *
 * @param counts ascending; those that lie between two confirmed ones and failed alike had no fresh runs
 * @param confirmations ascending
 * @param cleanOn the boards that were tried and did not show it
 */
public record Finding(
        Series series,
        String arch,
        Symptom kind,
        List<Integer> counts,
        List<CheckResult> confirmations,
        List<String> shownOn,
        List<String> cleanOn,
        Explanation explanation) {
    /**
     * What was learnt about a finding after its confirmation.
     *
     * @param plain the fresh runs that showed a live finding with plain NOPs in the source
     * @param plainPending whether such runs are still to come
     * @param cures the second delays that make the failure go away, the most telling first
     * @param curesTried at how many sites a second delay was tried
     */
    public record Explanation(
            @Nullable CheckResult plain, boolean plainPending, List<NamedDelay> cures, int curesTried) {}

    /** Its best count with plain NOPs, if it shows that way. */
    public Optional<CheckResult> compiled() {
        return series.live() ? Optional.ofNullable(explanation.plain()) : Optional.of(best());
    }

    /** Whether another finding is this live one, as compiled points show it. */
    boolean isShownBy(Finding other) {
        return series.live()
                && other.kind == kind
                && other.arch.equals(arch)
                && other.series.name().equals(series.as(Delays.COMPILED).name());
    }

    Finding withPlain(CheckResult plain) {
        return new Finding(
                series,
                arch,
                kind,
                counts,
                confirmations,
                shownOn,
                cleanOn,
                new Explanation(plain, false, explanation.cures(), explanation.curesTried()));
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
        if (series.with() == null && range.get(0) > 1 && counts.get(0).equals(range.get(0))) {
            edges.add("lower");
        }
        if (series.with() == null && counts.get(counts.size() - 1).equals(range.get(range.size() - 1))) {
            edges.add("upper");
        }
        return edges;
    }

    public String line(boolean withArch) {
        CheckResult best = best();
        return series.title() + (withArch ? " on " + arch : "") + ": " + Json.word(kind) + " at "
                + (counts.size() == 1 ? "count " : "counts ")
                + Counts.abridge(counts()) + " (" + kind.rate(best.runs()).fraction() + " runs, baseline "
                + kind.rate(best.baseline()).fraction() + ")"
                + (cleanOn.isEmpty() ? "" : ", only on " + String.join(", ", shownOn))
                + (!series.live() || explanation.plainPending()
                        ? ""
                        : compiled()
                                .map(it -> "; plain NOPs show it at " + it.count())
                                .orElse("; it shows only live"));
    }
}
