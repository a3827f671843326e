package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.level.Rules;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * What really happens to each commit of a simulated bisect.
 *
 * @param seconds how long a probe takes; a tenth of that is its test
 */
record Truth(Outcomes outcomes, IntPredicate broken, IntToDoubleFunction seconds) {
    interface Outcomes {
        Run run(int commit, Board board);
    }

    static Truth of(Outcomes outcomes) {
        return new Truth(outcomes, commit -> false, commit -> 100 + commit * 7 % 30);
    }

    static Truth failing(IntPredicate bad) {
        return of((commit, board) -> Fixtures.run(bad.test(commit) ? Verdict.ERROR : Verdict.PASS));
    }

    static Truth flaky(IntPredicate bad, double goodRate, double badRate, Random random) {
        return failing(commit -> random.nextDouble() < (bad.test(commit) ? badRate : goodRate));
    }

    /** A metric near 542 that bad commits change by a fraction, on boards that lie within 4% of that. */
    static Truth noisy(IntPredicate bad, double change, double noise, Random random) {
        var levels = new HashMap<Board, Double>();
        return of((commit, board) ->
                measured(levels.computeIfAbsent(board, unused -> 542 * random.nextDouble(0.96, 1.04))
                        * (1 + noise * random.nextGaussian())
                        * (bad.test(commit) ? 1 + change : 1)));
    }

    static Run measured(double value) {
        return new Run(Verdict.PASS, 0, Duration.ZERO, null, Map.of(Rules.Metric.NAME, value));
    }

    /** Makes one host fail at this rate, whatever the commit. */
    Truth withFaulty(String host, double rate, Random random) {
        Outcomes faulty = failing(commit -> random.nextDouble() < rate).outcomes();
        return new Truth(
                (commit, board) -> (board.host().equals(host) ? faulty : outcomes).run(commit, board), broken, seconds);
    }

    Truth withBroken(IntPredicate commits) {
        return new Truth(outcomes, commits, seconds);
    }

    /** Gives each commit a log-normal time of its own. */
    Truth withTimes(double sigma, Random random) {
        var times = new HashMap<Integer, Double>();
        return new Truth(
                outcomes,
                broken,
                commit -> times.computeIfAbsent(commit, unused -> 100 * Math.exp(sigma * random.nextGaussian())));
    }
}
