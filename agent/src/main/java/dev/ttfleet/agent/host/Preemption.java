package dev.ttfleet.agent.host;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * The end of a guest's allocation, as it bears on results. A scheduler sends its signal to every process of a job, and
 * a test or a build that dies of it looks like one that failed. Any thread may call.
 */
public final class Preemption {
    /** The agent gets its signal with the others, but may act on it after they have died. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(250);

    private final boolean possible;
    private final CountDownLatch begun = new CountDownLatch(1);

    public Preemption(boolean possible) {
        this.possible = possible;
    }

    public void begin() {
        begun.countDown();
    }

    /** The result, unless it is a failure that the signal may have caused. Its work is then handed back. */
    Result checked(Result result, boolean processEnded) {
        boolean passed = result.outcome() == Outcome.COMPLETED
                && result.runs().stream().allMatch(run -> run.verdict() == Verdict.PASS);
        return !possible
                        || passed
                        || result.outcome() == Outcome.RETURNED
                        || !Uninterruptibles.awaitUninterruptibly(begun, processEnded ? SIGNAL_DELAY : Duration.ZERO)
                ? result
                : new Result(
                        Outcome.RETURNED,
                        "it failed as its host's allocation ended",
                        List.of(),
                        result.timings(),
                        Compiled.UNKNOWN,
                        null);
    }
}
