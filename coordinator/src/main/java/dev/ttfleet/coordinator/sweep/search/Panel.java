package dev.ttfleet.coordinator.sweep.search;

import dev.ttfleet.coordinator.sweep.odds.Comparison;
import dev.ttfleet.coordinator.sweep.odds.Rate;
import dev.ttfleet.coordinator.sweep.odds.Symptom;
import dev.ttfleet.coordinator.sweep.odds.Tally;
import dev.ttfleet.coordinator.sweep.report.CheckView;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The boards that check one case at once, because a single board would need many units for it. The home board goes on
 * until the case is decided; each of the others lends one unit of the point and one of its baseline. Their runs make one
 * test.
 */
final class Panel {
    private static final int MOST_BOARDS = 8;
    /** The joint test is a second way to a finding, and gives noise more runs to work with, so it is so much stricter. */
    private static final int STRICTER = 10;
    /** Where one lent unit leads, its board may just have gone bad, so the other boards must reach this without it. */
    private static final double OTHERS_BELOW = 1e-3;

    private final Symptom symptom;
    private final List<Check> checks;

    /**
     * Has the checks weigh their runs together from now on.
     *
     * @param checks the home board's first
     */
    Panel(Symptom symptom, List<Check> checks) {
        this.symptom = symptom;
        this.checks = checks;
        checks.forEach(it -> it.sitOn(this));
    }

    /** How many boards are likely to confirm a hit with one unit each. It was picked for failing, so half its rate is assumed. */
    static int seats(Symptom symptom, Tally hit, double level) {
        int runs = Check.RUNS_A_ROUND;
        double each = symptom == Symptom.HANG
                ? new Rate(1, Math.min(runs, 2 * hit.runs())).chanceAbove(new Rate(0, 2 * Bench.ENOUGH_RUNS))
                : new Rate(Math.max(1, runs * symptom.in(hit) / (2 * hit.runs())), runs)
                        .chanceAbove(new Rate(0, Bench.ENOUGH_RUNS));
        return Math.min(MOST_BOARDS, (int) Math.ceil(Math.log(level) / Math.log(each)));
    }

    Symptom symptom() {
        return symptom;
    }

    List<Check> checks() {
        return checks;
    }

    /** All but the home board's. */
    List<Check> lent() {
        return checks.subList(1, checks.size());
    }

    double chance() {
        return chanceOf(checks.stream());
    }

    private double chanceOf(Stream<Check> some) {
        return Comparison.jointChance(
                some.map(it -> new Comparison(symptom.rate(it.tally()), symptom.rate(it.baseline())))
                        .toList());
    }

    /** Whether a check confirms the case: the home board's by itself, or the leader's with the help of the others. */
    boolean shows(Check check, double level) {
        return (check.equals(checks.get(0)) && symptom.chance(check.tally(), check.baseline()) < level)
                || (check.equals(leader())
                        && (!check.onlyLent() || holdsWithout(check))
                        && chance() < level / STRICTER);
    }

    private boolean holdsWithout(Check doubted) {
        return chanceOf(checks.stream().filter(it -> !it.equals(doubted))) < OTHERS_BELOW;
    }

    /** The runs of those boards that failed at all, whose rate the clean ones must not thin. */
    Tally whereItFailed() {
        return checks.stream().map(Check::tally).filter(it -> it.failures() > 0).reduce(Tally.NONE, Tally::plus);
    }

    int failures() {
        return checks.stream().mapToInt(it -> symptom.in(it.tally())).sum();
    }

    /** The check that a finding would be credited to, and its replay sent to: the one with the most to show. */
    Check leader() {
        return checks.stream()
                .filter(it -> !it.decided())
                .min(Comparator.comparing((Check it) -> it.shown().isEmpty())
                        .thenComparingDouble(it -> symptom.chance(it.tally(), it.baseline())))
                .orElse(checks.get(0));
    }

    /** The runs that a finding rests on. A failure that one board alone has shown keeps that board's rate. */
    CheckView sum(CheckView leading) {
        if (failures() <= symptom.in(leading.runs())) {
            return leading;
        }
        List<Check> ran = checks.stream().filter(it -> it.tally().runs() > 0).toList();
        return leading.over(
                ran.stream().map(it -> it.bench().board()).sorted().toList(),
                ran.stream().map(Check::tally).reduce(Tally.NONE, Tally::plus),
                ran.stream().map(Check::baseline).reduce(Tally.NONE, Tally::plus));
    }
}
