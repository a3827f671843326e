package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Timings;
import java.time.Duration;

/** Works out from recent timings how many probes it takes to keep the scarcer of boards and build slots busy. */
final class ProbeWidth {
    /** The first build on a host is cold and says little about the rest, so older timings fade quickly. */
    private static final double FADE = 0.3;

    private double build;
    private double test;

    void add(Probe probe) {
        Timings timings = probe.timings();
        if (probe.built()) {
            build = blend(build, timings.checkout().plus(timings.build()));
        }
        if (probe.runs() > 0) {
            test = blend(test, timings.test());
        }
    }

    private static double blend(double mean, Duration time) {
        double millis = Math.max(1, time.toMillis());
        return mean == 0 ? millis : mean + FADE * (millis - mean);
    }

    /** Until both are measured, a build is assumed to cost far more than a test. */
    double testsPerBuild() {
        return build == 0 || test == 0 ? Double.MAX_VALUE : build / test;
    }

    int probes(int boards, int builds) {
        if (build == 0 || test == 0) {
            return Math.max(boards, builds);
        }
        double rate = Math.min(builds / build, boards / test);
        return Math.max(1, Math.max(boards, (int) (rate * (build + test) + 1e-9)));
    }
}
