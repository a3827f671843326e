package dev.ttfleet.coordinator.sweep.confirm;

import dev.ttfleet.coordinator.sweep.model.CheckResult;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fresh runs of one point on one board, beside that board's baseline, in rounds until they decide. */
public final class Check {
    static final int RUNS_A_ROUND = 20;
    /** A hang costs a reset, so three of them make a round, and more baseline runs, which are cheap, make up for it. */
    private static final int EXTRA_FOR_A_HANG = 6;

    private static final int ROUNDS = 5;
    /** For a rare failure whose evidence keeps growing, or a board that keeps not showing it. */
    private static final int MOST_ROUNDS = 10;

    /** The baseline's runs by round, if it has never hung and the point does. A long baseline needs fewer hangs to compare with. */
    private static final List<Integer> RUNS_BESIDE_A_NEW_HANG = List.of(60, 240, 600);

    private static final double PROMISING_BELOW = 0.02;
    private static final double DROP_ABOVE = 0.2;

    private final BoardBaseline boardBaseline;

    private final Set<Symptom> undecided = EnumSet.noneOf(Symptom.class);
    private final Set<Symptom> shown = EnumSet.noneOf(Symptom.class);
    private final Set<Symptom> absent = EnumSet.noneOf(Symptom.class);
    private Tally baselineBefore;
    private Tally tally = Tally.NONE;
    private int round = 1;
    private int units;
    private int strikes;
    private @Nullable String evidence;
    /** What it takes to decide. */
    interface Standard {
        /** A chance below this shows the symptom. */
        double level(Symptom symptom);

        /** Whether so many runs without a difference are enough to say that there is none. */
        boolean clears(Symptom symptom, Tally runs);
    }

    /**
     * Starts with no runs of the point.
     *
     * @param baselineBefore the baseline's runs that helped to choose the point, which therefore do not count
     */
    Check(BoardBaseline boardBaseline, Tally baselineBefore, Set<Symptom> symptoms) {
        this.boardBaseline = boardBaseline;
        this.baselineBefore = baselineBefore;
        undecided.addAll(symptoms);
    }

    public BoardBaseline boardBaseline() {
        return boardBaseline;
    }

    Tally tally() {
        return tally;
    }

    Tally baseline() {
        return boardBaseline.tally().minus(baselineBefore);
    }

    public int units() {
        return units;
    }

    public Set<Symptom> shown() {
        return shown;
    }

    Set<Symptom> absent() {
        return absent;
    }

    public boolean decided() {
        return undecided.isEmpty();
    }

    private boolean conclusive() {
        return !shown.isEmpty() || !absent.isEmpty();
    }

    public boolean ranClean() {
        return tally.runs() > 0 && tally.failures() == 0;
    }

    void record(UnitReading reading) {
        units++;
        tally = tally.plus(reading.tally());
        strikes = reading.trouble() == null ? 0 : strikes + 1;
        evidence = evidence == null && reading.trouble() == null ? reading.evidence() : evidence;
    }

    /** After a hang the baseline goes first, since its runs may make another hang needless. */
    public int runsDue() {
        return tally.hangs() > 0 && baselineRunsDue() > 0 ? 0 : shortfall();
    }

    private int shortfall() {
        return Math.max(0, RUNS_A_ROUND * round - tally.runs() - EXTRA_FOR_A_HANG * tally.hangs());
    }

    /** Where a hang is sought, the runs that it will need are asked for at once, which saves a start-up. */
    public int baselineRunsWanted() {
        return baselineShortfall(tally.hangs() > 0 || seeksHang());
    }

    private int baselineRunsDue() {
        return baselineShortfall(tally.hangs() > 0);
    }

    private int baselineShortfall(boolean forAHang) {
        int runs = BoardBaseline.ENOUGH_RUNS * round * (forAHang ? 2 : 1);
        if (tally.hangs() > 0 && seeksNewHang()) {
            runs = RUNS_BESIDE_A_NEW_HANG.get(Math.min(round, RUNS_BESIDE_A_NEW_HANG.size()) - 1);
        }
        return boardBaseline.shortfall(baselineBefore, runs);
    }

    private boolean seeksNewHang() {
        return seeksHang() && boardBaseline.control().total().hangs() == 0;
    }

    boolean seeksHang() {
        return undecided.contains(Symptom.HANG);
    }

    void judge(Standard standard) {
        for (Symptom symptom : Symptom.values()) {
            if (chance(symptom) < standard.level(symptom)) {
                shown.add(symptom);
                undecided.remove(symptom);
            }
        }
        if (strikes >= BoardBaseline.STRIKES || boardBaseline.givenUp()) {
            undecided.clear();
        }
        while (!decided() && shortfall() == 0 && baselineRunsDue() == 0) {
            for (Symptom symptom : List.copyOf(undecided)) {
                endRound(symptom, chance(symptom), standard);
            }
            round++;
        }
    }

    private double chance(Symptom symptom) {
        return symptom.chance(tally, baseline());
    }

    private void endRound(Symptom symptom, double chance, Standard standard) {
        boolean recurs =
                symptom != Symptom.MASKING && symptom.in(tally) >= round && symptom.in(boardBaseline.tally()) == 0;
        // A hang ends its unit, so one round of clean runs says little about a rare one.
        boolean tooSoon = symptom == Symptom.HANG && round == 1 && seeksNewHang();
        if (chance > DROP_ABOVE && !recurs && !tooSoon && standard.clears(symptom, tally)) {
            absent.add(symptom);
            undecided.remove(symptom);
        } else if (round >= (chance < PROMISING_BELOW || mayYetClear(symptom, standard) ? MOST_ROUNDS : ROUNDS)) {
            undecided.remove(symptom);
        }
    }

    /** Whether it lacks only more clean runs, which cost no reset. */
    private boolean mayYetClear(Symptom symptom, Standard standard) {
        return ranClean()
                && !standard.clears(symptom, tally)
                && standard.clears(symptom, new Tally(MOST_ROUNDS * RUNS_A_ROUND, 0, 0, 0, 0, 0));
    }

    CheckResult result(String point, int count, String arch) {
        return new CheckResult(
                point,
                count,
                arch,
                boardBaseline.board(),
                tally,
                baseline(),
                List.copyOf(shown),
                conclusive(),
                evidence);
    }
}
