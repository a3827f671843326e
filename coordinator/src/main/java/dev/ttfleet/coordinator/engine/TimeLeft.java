package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Estimates a job's time left from its recent progress. */
final class TimeLeft {
    private static final int MOST_SAMPLES = 300;
    private static final Duration SPACING = Duration.ofSeconds(1);

    private final Deque<Sample> samples = new ArrayDeque<>();

    private record Sample(Instant at, long done) {}

    void note(long done, Instant now) {
        Sample last = samples.peekLast();
        if (done > 0
                && (last == null
                        || (done > last.done() && !last.at().plus(SPACING).isAfter(now)))) {
            samples.addLast(new Sample(now, done));
            if (samples.size() > MOST_SAMPLES) {
                samples.removeFirst();
            }
        }
    }

    /** Forgets the past, as a pause says nothing of the speed. */
    void restart() {
        samples.clear();
    }

    @Nullable
    Long secondsLeft(Progress progress, Instant now) {
        if (samples.size() < 2 || progress.done() >= progress.total()) {
            return null;
        }
        Sample first = samples.getFirst();
        double secondsEach =
                Duration.between(first.at(), now).toMillis() / 1000.0 / Math.max(1, progress.done() - first.done());
        return (long) Math.ceil(secondsEach * (double) (progress.total() - progress.done()));
    }
}
