package dev.ttfleet.coordinator.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import dev.ttfleet.coordinator.bisect.level.Rules.Metric;
import dev.ttfleet.coordinator.bisect.pins.Nesting;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.bisect.report.Setting;
import dev.ttfleet.coordinator.job.Highlights;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.TestDefaults;
import dev.ttfleet.coordinator.job.spec.Variables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs of {@code kind: bisect}. */
public final class BisectKind implements JobKind<BisectPlan> {
    @Override
    public String name() {
        return "bisect";
    }

    @Override
    public TestDefaults defaults() {
        return TestDefaults.PLAIN;
    }

    @Override
    public boolean confirmsFromCleanBuilds() {
        return true;
    }

    @Override
    public boolean runsWithoutBoards() {
        return true;
    }

    @Override
    public Class<BisectPlan> planType() {
        return BisectPlan.class;
    }

    @Override
    public Optional<Value> ref(Value section) {
        return RangeReader.newer(section);
    }

    @Override
    public void check(Value section) {
        section.only(
                "good",
                "bad",
                "old",
                "new",
                "find",
                "bad_if",
                "with",
                "with_from",
                "each",
                "tests",
                "first_parent",
                "skip",
                "flaky",
                "metric",
                "outputs",
                "on_hang",
                "on_build_failure",
                "confidence",
                "max_runs",
                "preset",
                "pins",
                "revert",
                "fix_ref",
                "fixer",
                "max_repairs");
        RulesReader.read(section);
        OutputsReader.check(section);
        TestsReader.eachTest(section);
    }

    @Override
    public BisectPlan plan(JobSpec spec, Value section, Sources sources) {
        Value source = spec.file().required("source");
        Checkout head = spec.tree().source().checkout();
        if (head == null) {
            throw source.refuse("of a bisect needs a repo: a path on the hosts has no history to search");
        }
        source.optional("ref").ifPresent(ref -> {
            throw ref.refuse("has no meaning in a bisect; name the ends with bisect.good and bisect.bad");
        });
        Rules rules = RulesReader.read(section);
        var pins = new NestingReader(section);
        Range range = new RangeReader(head, sources).read(section);
        Nesting nesting = pins.freeze(range, sources);
        var tree = new Tree(spec.tree().source().at(range.bad()), spec.tree().build());
        return new BisectPlan(
                range,
                rules,
                tree,
                trial(spec, section, rules),
                spec.needs(),
                nesting,
                nesting == null ? List.of() : NestingReader.moves(nesting, range, sources),
                available(spec.file().section("build")),
                TestsReader.eachTest(section),
                TestsReader.names(section));
    }

    private static Trial trial(JobSpec spec, Value section, Rules rules) {
        if (rules.byOutputs()) {
            return OutputsReader.apply(spec.trial(), spec.file(), section);
        }
        var patterns = new HashMap<String, String>();
        Optional.ofNullable(rules.metric()).ifPresent(metric -> patterns.put(Metric.NAME, metric.pattern()));
        Optional.ofNullable(rules.badIf()).ifPresent(pattern -> patterns.put(Capture.SEEN, pattern));
        return spec.trial()
                .withCapture(new Capture(
                        patterns,
                        false,
                        false,
                        new Products(
                                List.of(), List.of(), List.of(), TestsReader.eachTest(section), Products.Cpu.ANY)));
    }

    private static @Nullable String available(Value build) {
        Optional<Value> command = build.optional("available");
        if (command.isPresent() && build.optional("fetch").isEmpty()) {
            throw command.get()
                    .refuse("lists artefacts that only build.fetch could download; add that, or leave this out");
        }
        return command.map(Variables::value).orElse(null);
    }

    @Override
    public DryRun describe(String name, BisectPlan plan) {
        Range range = plan.range();
        var details = new ArrayList<>(Setting.describe(range, plan.rules()));
        Setting.baseNote(range).ifPresent(details::add);
        if (plan.nesting() != null) {
            details.addAll(Setting.describe(plan.nesting()));
        }
        details.addAll(plan.pinMoves());
        if (plan.eachTest()) {
            details.add("An answer for each of "
                    + (plan.tests().isEmpty()
                            ? "the tests that fail at the bad end"
                            : Nouns.count(plan.tests().size(), "test")));
        }
        return new DryRun(name(), name, range.commits().size(), "commits", details);
    }

    @Override
    public Planner planner(BisectPlan plan, long seed) {
        return new BisectPlanner(plan);
    }

    @Override
    public Map<String, String> reportFiles(BisectPlan plan) {
        return BisectReport.FILES;
    }

    /** The probes that were not good, the latest first, as it is the nearest to the culprit. */
    @Override
    public Highlights highlights(JsonNode report) {
        var probes = new ArrayDeque<JsonNode>();
        report.path("probes")
                .valueStream()
                .filter(it -> !it.path("verdict").asText().equals("good"))
                .forEach(probes::push);
        return Highlights.of(Stream.of(), probes.stream());
    }
}
