package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot.Fate;
import dev.ttfleet.coordinator.sweep.model.UndelayedOutputs;
import dev.ttfleet.coordinator.sweep.model.UnitReading;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One test of a suite on one architecture. */
final class SuiteTest {
    /** So many hangs, or so many units that fail with no delay, and it gets no more looks. */
    private static final int STRIKES = 3;

    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(30);

    final int number;
    final String id;
    final String arch;
    final int earlierLooks;

    /** By the board's type. */
    final UndelayedOutputs outputs = new UndelayedOutputs();

    @Nullable
    KernelGroup group;

    /** Its kernels and their headers; empty unless all are known. */
    List<String> files = List.of();

    int looks;
    int confirmations;
    boolean hasConfirmedHang;

    private Trial trial;
    private Duration cost = Duration.ZERO;
    private Duration time = Duration.ZERO;
    private long runs;
    private int hangs;
    private int strikes;
    private boolean varies;
    private @Nullable Fate setAside;
    private @Nullable String reason;
    private @Nullable String idleFailure;

    SuiteTest(int number, String id, String arch, int earlierLooks, Trial suite) {
        this.number = number;
        this.id = id;
        this.arch = arch;
        this.earlierLooks = earlierLooks;
        this.trial = suite.narrowed(List.of(id), suite.timeout());
    }

    Trial trial() {
        return trial;
    }

    /** Of one run. */
    Duration cost() {
        return cost;
    }

    /** Takes its first, undelayed unit. A run that takes far longer than all of that is a hang, which saves the wait for the job's limit. */
    void passedFirst(Result result) {
        cost = result.runs().get(result.runs().size() - 1).time();
        Duration ample =
                Comparators.max(SHORTEST_TIMEOUT, result.timings().test().multipliedBy(3));
        trial = trial.narrowed(trial.tests(), Comparators.min(trial.timeout(), ample));
    }

    void spent(Result result, int delayedRuns) {
        time = time.plus(result.timings().test());
        runs += delayedRuns;
    }

    /** Takes back runs whose hook had been stopped. */
    void undelayedAfterAll(int count) {
        runs -= count;
    }

    boolean varies() {
        return varies || outputs.comparison() == UndelayedOutputs.Comparison.VARIES;
    }

    void outputVaries() {
        varies = true;
    }

    void hung() {
        if (++hangs == STRIKES) {
            setAside(Fate.HANGS, "it hung " + STRIKES + " times, and was given no more time");
        }
    }

    /** Idle live hooks are a small delay, so a wrong result or a hang with them may be a race. An error may be the hooks' own. */
    void ranWithIdleHooks(UnitReading reading) {
        if (idleFailure == null && reading.tally().failures() > reading.tally().errors()) {
            idleFailure = "a run failed with idle live hooks, which delay a kernel a little: " + why(reading);
        }
    }

    /** Takes a unit whose undelayed runs did not all pass. */
    void strike(UnitReading reading) {
        if (reading.tally().hangs() > 0) {
            hung();
        } else if (++strikes == STRIKES) {
            setAside(Fate.FAILS_UNDELAYED, why(reading));
        }
    }

    static String why(UnitReading reading) {
        return Objects.requireNonNullElse(
                reading.trouble(), Objects.requireNonNullElse(reading.evidence(), "it failed"));
    }

    void setAside(Fate fate, String why) {
        if (setAside == null) {
            setAside = fate;
            reason = why;
        }
    }

    boolean isSetAside() {
        return setAside != null;
    }

    /** {@code found} is what its hits came to, if it had any. */
    SuiteSnapshot.Test view(Suspects.@Nullable Shown found) {
        Fate swept = idleFailure != null ? Fate.UNCONFIRMED : runs > 0 ? Fate.CLEAN : Fate.NOT_REACHED;
        Fate own = Objects.requireNonNullElse(setAside, swept);
        String why = Stream.of(found == null ? idleFailure : found.reason(), reason)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("; "));
        return new SuiteSnapshot.Test(
                id,
                arch,
                found == null ? own : found.fate(),
                runs,
                Strings.emptyToNull(why),
                group == null ? null : group.number,
                varies ? UndelayedOutputs.Comparison.VARIES : outputs.comparison(),
                time);
    }
}
