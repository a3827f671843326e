package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.pins.DescentSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a bisect knows at one moment.
 *
 * @param steps of a metric, oldest first
 * @param unexplained the change of the metric that those do not add up to, as a fraction; null if it is within the noise
 * @param tests null unless each test gets its own answer
 */
public record BisectSnapshot(
        List<DescentSnapshot> descents,
        boolean ended,
        List<MetricStep> steps,
        @Nullable Double unexplained,
        @Nullable Tests tests) {
    /** {@code change} is a fraction of the value before the descent's culprit, and null if no board measured both sides. */
    public record MetricStep(
            DescentSnapshot descent, @Nullable Double change) {}

    /**
     * The selected tests.
     *
     * @param passing how many pass at the bad end
     * @param unlisted why the tests could not be listed, if they could not
     */
    public record Tests(
            List<TestAnswer> answers, int passing, @Nullable String unlisted) {}

    /**
     * What became of some tests that behave alike.
     *
     * @param descent null if none was run for them
     */
    public record TestAnswer(
            List<String> ids, Status status, @Nullable DescentSnapshot descent) {
        public boolean flaky() {
            return descent != null && descent.legs().get(0).findings().rules().method() == Rules.Method.FLAKY;
        }
    }

    public enum Status {
        SEARCHING,
        FOUND,
        AMBIGUOUS,
        INCONCLUSIVE,
        ALREADY_BROKEN,
        NEW,
        /** It fails now and then or no longer, and no commit makes it fail more often. */
        FLAKY,
        /** It was skipped at an end, or failed there in another way than is sought. */
        UNTESTABLE,
        /** The job names it, but the command does not select it. */
        NOT_SELECTED
    }

    /** The descent that the job's answer comes from: that of the largest step, but the first if that has no culprit. */
    public DescentSnapshot main() {
        return steps.stream()
                .filter(step -> descents.get(0).culprit().isPresent())
                .max(Comparator.comparingDouble(
                        step -> Math.abs(Math.log1p(Objects.requireNonNullElse(step.change(), 0.0)))))
                .map(MetricStep::descent)
                .orElse(descents.get(0));
    }
}
