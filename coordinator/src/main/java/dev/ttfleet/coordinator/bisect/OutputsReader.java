package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.spec.Globs;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code bisect.outputs}, which makes a commit bad if those files differ between its runs. */
final class OutputsReader {
    /** Runs all agree by chance about once in 1,000 where the commonest variant has a share of 70%. */
    private static final int RUNS = 20;

    /** A flaky search weighs such chances itself, and does better with many small probes. */
    private static final int FLAKY_RUNS = 5;

    private OutputsReader() {}

    static void check(Value section) {
        for (String key : List.of("metric", "on_hang")) {
            if (section.optional(key).isPresent()
                    && !Globs.under(section, "outputs").isEmpty()) {
                throw section.required(key)
                        .refuse("cannot go with outputs, which alone decide the verdict; remove one");
            }
        }
    }

    /** The trial, with the outputs to hash and enough runs to compare. */
    static Trial apply(Trial trial, Value file, Value section) {
        List<String> outputs = Globs.under(section, "outputs");

        Optional<Value> runs = file.section("test").optional("runs");
        if (runs.isPresent() && trial.runs() < 2) {
            throw runs.get().refuse("must be at least 2, as bisect.outputs compares runs");
        }
        boolean flaky = section.optional("flaky").map(Value::flag).orElse(false);
        return trial.withRuns(runs.isPresent() ? trial.runs() : flaky ? FLAKY_RUNS : RUNS)
                .withCapture(new Capture(
                        Map.of(), false, false, new Products(outputs, List.of(), List.of(), false, Products.Cpu.ANY)));
    }
}
