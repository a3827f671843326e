package dev.ttfleet.coordinator.sweep.discover;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.plan.AutoHooks;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import dev.ttfleet.coordinator.sweep.plan.Version;
import dev.ttfleet.coordinator.sweep.search.Reading;
import dev.ttfleet.coordinator.sweep.search.SweepPlanner;
import dev.ttfleet.coordinator.sweep.sites.Kernel;
import dev.ttfleet.coordinator.sweep.sites.SiteFinder;
import dev.ttfleet.coordinator.sweep.sites.SiteOptions;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the test once on each version to see its kernels, has them scanned for sites, and then is an ordinary sweep. */
public final class DiscoveringPlanner implements Planner {
    private static final String SUBJECT = "kernels";
    private static final int TRIES = 3;

    private final SweepPlan plan;
    private final long seed;
    private final List<Search> searches;
    private SweepPlanner sweep;
    private boolean found;

    /** The search for one version's actors. */
    private static final class Search {
        private Version version;
        private List<Compiled.Kernel> kernels = List.of();
        private int tries;
        private @Nullable Result last;

        Search(Version version) {
            this.version = version;
        }

        String name() {
            return version.prefix() + SUBJECT;
        }

        boolean scanned() {
            return !version.hooks().actors().isEmpty();
        }
    }

    public DiscoveringPlanner(SweepPlan plan, long seed) {
        this.plan = plan;
        this.seed = seed;
        this.searches = plan.versions().stream().map(Search::new).toList();
        this.sweep = new SweepPlanner(plan, seed);
    }

    @Override
    public void observe(Observation observation) {
        Optional<Search> own = searches.stream()
                .filter(it -> observation.key().startsWith(it.name() + "/"))
                .findFirst();
        if (own.isEmpty() || observation.result().outcome() == Outcome.BUILD_FAILED) {
            sweep.observe(observation);
            return;
        }
        Search search = own.get();
        search.tries++;
        search.last = observation.result();
        search.kernels = observation.result().compiled().kernels();
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        if (found) {
            return sweep.wanted(situation);
        }
        Trial once = plan.trial().withRuns(1).withCapture(new Capture(Map.of(), false, true));
        return searches.stream()
                .filter(it -> it.kernels.isEmpty() && it.tries < TRIES)
                .map(it -> new Unit(it.name() + "/" + it.tries, it.version.tree(), List.of(), once, plan.needs()))
                .iterator();
    }

    @Override
    public List<Lookup> lookups() {
        return searches.stream()
                .filter(it -> !it.kernels.isEmpty() && !it.scanned())
                .map(it -> lookup(it.name(), it.version, it.kernels, plan))
                .toList();
    }

    private static Lookup lookup(String key, Version version, List<Compiled.Kernel> listed, SweepPlan plan) {
        return new Lookup(key, sources -> {
            Function<String, Optional<byte[]>> files =
                    path -> sources.read(version.tree().source(), path);
            List<Kernel> actors =
                    InspectedKernels.actors(listed, path -> files.apply(path).isPresent());
            SiteOptions options = Objects.requireNonNull(version.auto()).options();
            var hooks = new AutoHooks(options, SiteFinder.scan(actors, options, files));
            long points = (long) hooks.delays().size() * plan.counts().size();
            if (points == 0 || points > SweepPlan.MOST_POINTS) {
                throw new BadInputException("the kernels that the test ran ("
                        + listed.stream()
                                .map(Compiled.Kernel::source)
                                .distinct()
                                .limit(10)
                                .collect(Collectors.joining(", "))
                        + ") "
                        + (points == 0 ? "have no site in the source" : "make " + points + " points, which is too many")
                        + "; list sweep.actors in the job file");
            }
            return hooks;
        });
    }

    @Override
    public void learn(String key, String answer) {
        Search search = searches.stream()
                .filter(it -> it.name().equals(key))
                .findFirst()
                .orElseThrow();
        search.version =
                new Version(search.version.ref(), search.version.tree(), null, Json.read(answer, AutoHooks.class));
        if (searches.stream().allMatch(Search::scanned)) {
            sweep = new SweepPlanner(
                    plan.withVersions(searches.stream().map(it -> it.version).toList()), seed);
            found = true;
        }
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        return sweep.conclusion(situation)
                .or(() -> searches.stream()
                        .filter(it -> it.kernels.isEmpty() && it.tries >= TRIES)
                        .findFirst()
                        .map(DiscoveringPlanner::hopeless));
    }

    private static Conclusion hopeless(Search search) {
        String trouble = Reading.of(Objects.requireNonNull(search.last)).trouble();
        return new Conclusion(
                "invalid",
                Conclusion.Standing.INVALID,
                trouble == null
                        ? "The test left no Inspector list (generated/inspector/kernels.yaml), so its kernels are unknown; list sweep.actors in the job file."
                        : "Nothing valid ran: " + trouble);
    }

    @Override
    public boolean stillWants(String key) {
        return sweep.stillWants(key);
    }

    @Override
    public List<Tree> treesToKeep() {
        return sweep.treesToKeep();
    }

    @Override
    public Progress progress() {
        return found ? sweep.progress() : new Progress(0, 0, "points", "finding the test's kernels", List.of());
    }

    @Override
    public Optional<String> awaited() {
        return sweep.awaited();
    }

    @Override
    public Report report() {
        return sweep.report();
    }
}
