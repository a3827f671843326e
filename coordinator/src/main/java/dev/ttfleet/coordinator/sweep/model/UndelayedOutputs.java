package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The outputs of undelayed runs, to which other runs are held bit for bit. A scope is mostly a board's id, since boards with
 * unlike grids may sum in unlike orders. The first undelayed runs of a scope decide for good whether its output is steady.
 */
public final class UndelayedOutputs {
    /** Two for each of the seeds that live runs alternate between. */
    public static final int LEAST_RUNS = 4;

    /** Whether drift could be sought. */
    public enum Comparison {
        /** No two undelayed runs read a ttnn tensor. */
        NO_OUTPUT,
        COMPARED,
        /** Undelayed runs differ from each other. */
        VARIES
    }

    private record Key(String scope, String input) {}

    private final Map<Key, String> first = new HashMap<>();
    private final Map<Key, Boolean> steady = new HashMap<>();

    /** Takes undelayed runs. */
    public void learn(String scope, List<Run> runs) {
        var agree = new HashMap<Key, Boolean>();
        for (Run run : runs) {
            Run.Digest digest = run.digest();
            if (digest != null && run.verdict() == Verdict.PASS) {
                var key = new Key(scope, digest.input());
                String earlier = first.putIfAbsent(key, digest.hash());
                if (earlier != null) {
                    agree.merge(key, earlier.equals(digest.hash()), Boolean::logicalAnd);
                }
            }
        }
        agree.forEach(steady::putIfAbsent);
    }

    private boolean drifts(String scope, Run run) {
        Run.Digest digest = run.digest();
        if (digest == null || run.verdict() != Verdict.PASS) {
            return false;
        }
        var key = new Key(scope, digest.input());
        return steady.getOrDefault(key, false) && !digest.hash().equals(first.get(key));
    }

    public Tally tally(String scope, List<Run> runs) {
        return Tally.of(runs).withDrifts((int)
                runs.stream().filter(run -> drifts(scope, run)).count());
    }

    /** The same reading, with its drifts counted. */
    public UnitReading judge(String scope, UnitReading reading) {
        if (steady.isEmpty() || reading.trouble() != null) {
            return reading;
        }
        Tally tally = tally(scope, reading.runs());
        return new UnitReading(
                tally,
                null,
                reading.evidence() == null && tally.drifts() > 0
                        ? "it passed, but its output's bits differ from an undelayed run's"
                        : reading.evidence(),
                reading.compiled(),
                reading.runs());
    }

    public Comparison comparison() {
        return steady.isEmpty()
                ? Comparison.NO_OUTPUT
                : steady.containsValue(false) ? Comparison.VARIES : Comparison.COMPARED;
    }
}
