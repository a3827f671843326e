package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Report;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.discover.Forecast;
import dev.ttfleet.coordinator.sweep.discover.SiteSearch;
import dev.ttfleet.coordinator.sweep.model.AutoHooks;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Searches each version for its sites, and then is an ordinary sweep. */
public final class DiscoveringPlanner implements Planner {
    private final SweepPlan plan;
    private final long seed;
    private final List<SiteSearch> searches;
    private SweepPlanner sweep;

    /** The ids of each architecture's boards, as of the last round. */
    private Map<String, List<String>> boards = Map.of();

    /** Made once, so that a watcher is told it once. */
    private List<String> forecast = List.of();

    public DiscoveringPlanner(SweepPlan plan, long seed) {
        this.plan = plan;
        this.seed = seed;
        this.searches =
                plan.versions().stream().map(it -> new SiteSearch(plan, it)).toList();
        this.sweep = new SweepPlanner(plan, seed);
    }

    private boolean found() {
        return searches.stream().allMatch(SiteSearch::done);
    }

    @Override
    public void observe(Observation observation) {
        if (observation.result().outcome() == Outcome.BUILD_FAILED
                || searches.stream().noneMatch(it -> it.observe(observation))) {
            sweep.observe(observation);
        }
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        return found()
                ? sweep.wanted(situation)
                : searches.stream()
                        .flatMap(it -> it.wanted(situation.boardsByArch()).stream())
                        .iterator();
    }

    @Override
    public List<Lookup> lookups() {
        return Stream.concat(
                        searches.stream().flatMap(it -> it.lookup(boards.keySet()).stream()), sweep.lookups().stream())
                .toList();
    }

    @Override
    public void learn(String key, String answer) {
        boolean searching = !found();
        sweep.learn(key, answer);
        searches.forEach(it -> it.learn(key, answer));
        if (searching && found() && !sweep.isOutOfBudget()) {
            sweep = new SweepPlanner(plan.withVersions(versions()), seed);
        }
    }

    private List<SourceVersion> versions() {
        return searches.stream().map(SiteSearch::version).toList();
    }

    @Override
    public Optional<Conclusion> conclusion(Situation situation) {
        if (forecast.isEmpty()) {
            boards = situation.boardsByArch();
            forecast = found()
                            && !boards.isEmpty()
                            && versions().stream()
                                    .allMatch(it -> it.hooks() instanceof AutoHooks auto && auto.discovery() != null)
                    ? Forecast.of(plan.withVersions(versions()), boards)
                    : List.of();
        }
        return sweep.conclusion(situation)
                .or(() -> searches.stream()
                        .flatMap(it -> it.hopeless(boards.keySet()).stream())
                        .findFirst()
                        .map(why -> new Conclusion("invalid", Conclusion.Standing.INVALID, why)));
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
        return searches.stream()
                .filter(it -> !it.done())
                .findFirst()
                .map(it -> new Progress(0, 0, "points", it.doing(), List.of()))
                .orElseGet(() -> sweep.progress().withPlan(forecast));
    }

    @Override
    public Optional<String> awaited() {
        return sweep.awaited();
    }

    @Override
    public Conclusion withoutAwaited(String why) {
        return sweep.withoutAwaited(why);
    }

    @Override
    public Report report() {
        return sweep.report();
    }
}
