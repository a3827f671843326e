package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.text.Formats;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.level.Rules.Better;
import dev.ttfleet.coordinator.bisect.level.Rules.Method;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.level.Rules.Policy;
import dev.ttfleet.coordinator.job.spec.Globs;
import dev.ttfleet.coordinator.job.spec.PatternReader;
import java.util.Optional;
import java.util.Set;

/** Reads the keys of the {@code bisect} section that say how to judge and when to stop. */
final class RulesReader {
    private static final double FLAKY_CONFIDENCE = 0.99;
    /** Higher than for a flaky test, because it costs a metric only a few more runs. */
    private static final double CALIBRATED_CONFIDENCE = 0.999;

    private static final double MIN_CHANGE = 0.01;

    private RulesReader() {}

    static Rules read(Value section) {
        Metric metric = section.optional("metric").map(RulesReader::metric).orElse(null);
        boolean flaky = section.optional("flaky").map(Value::flag).orElse(false);
        Method method =
                metric != null && metric.threshold() == null ? Method.CALIBRATED : flaky ? Method.FLAKY : Method.PLAIN;
        boolean byOutputs = !Globs.under(section, "outputs").isEmpty();
        return new Rules(
                method,
                metric,
                byOutputs,
                policy(section, "on_hang", method)
                        .orElse(metric == null && !byOutputs ? Policy.BAD : Policy.UNTESTABLE),
                policy(section, "on_build_failure", method).orElse(Policy.UNTESTABLE),
                section.optional("confidence")
                        .map(value -> confidence(value, method))
                        .orElse(method == Method.CALIBRATED ? CALIBRATED_CONFIDENCE : FLAKY_CONFIDENCE),
                section.optional("max_runs")
                        .map(value -> value.integer(1, 100_000))
                        .orElse(method == Method.PLAIN ? null : Rules.MAX_RUNS),
                Set.of(),
                findsFix(section),
                section.optional("bad_if")
                        .map(value -> {
                            if (metric != null || byOutputs) {
                                throw value.refuse(
                                        "tells failures apart, so it cannot go with metric or outputs; remove one");
                            }
                            return PatternReader.read(value);
                        })
                        .orElse(null));
    }

    private enum Find {
        BREAK,
        FIX
    }

    static boolean findsFix(Value section) {
        return section.optional("find").map(value -> value.choice(Find.class)).orElse(Find.BREAK) == Find.FIX;
    }

    private static Metric metric(Value metric) {
        metric.only("pattern", "threshold", "better", "min_change");
        String pattern = PatternReader.read(metric.required("pattern"));
        Optional<Value> threshold = metric.optional("threshold");
        Optional<Value> minChange = metric.optional("min_change");
        if (threshold.isPresent() && minChange.isPresent()) {
            throw minChange.get().refuse("has no use beside a threshold; leave one of them out");
        }
        return new Metric(
                pattern,
                threshold.map(Value::decimal).orElse(null),
                metric.optional("better")
                        .map(value -> value.choice(Better.class))
                        .orElse(Better.HIGHER),
                minChange.map(value -> fraction(value, 0.0001, 0.9)).orElse(MIN_CHANGE));
    }

    private static Optional<Policy> policy(Value section, String key, Method method) {
        return section.optional(key).map(value -> {
            Policy policy = value.choice(Policy.class);
            if (policy == Policy.BAD && method == Method.CALIBRATED) {
                throw value.refuse(
                        "cannot be bad without metric.threshold: calibration compares values, and this has none");
            }
            return policy;
        });
    }

    private static double confidence(Value value, Method method) {
        if (method == Method.PLAIN) {
            throw value.refuse("applies only with flaky: true, or with a metric that has no threshold");
        }
        return fraction(value, 0.9, 0.999999);
    }

    private static double fraction(Value value, double least, double most) {
        double fraction = value.decimal();
        if (!(fraction >= least && fraction <= most)) {
            throw value.refuse("must be a fraction from " + Formats.number(least) + " to " + Formats.number(most));
        }
        return fraction;
    }
}
