package dev.ttfleet.coordinator.sweep.suite;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.sweep.discover.LiveProbes;
import dev.ttfleet.coordinator.sweep.discover.SiteSearch;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.SourceVersion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one group's sites with its first test, and reads how far earlier sweeps of its kernels came. */
final class GroupSites {
    private static final String EARLIER = "earlier";

    /** In place of a lookup's answer, so that one test's kernels cannot fail the job. */
    private record Refused(@Nullable String refused) {}

    private final SweepPlan plan;
    private final SuiteTest test;
    private final String prefix;
    private final String historyKey;
    private final SiteSearch search;
    private SuiteHistory.@Nullable OfKernels earlier;
    private @Nullable String refused;

    GroupSites(SweepPlan plan, SuiteTest test, Observation firstRun, String prefix, String historyKey) {
        this.plan = plan;
        this.test = test;
        this.prefix = prefix;
        this.historyKey = historyKey;
        SweepPlan own =
                plan.ofTest(test.trial().withRuns(1), plan.versions().get(0).hooks(), plan.counts(), Delays.COMPILED);
        search = new SiteSearch(own, own.versions().get(0));
        search.observe(new Observation(
                SiteSearch.firstRunKey(test.arch), firstRun.attempt(), firstRun.board(), firstRun.result(), null));
    }

    List<Work> work() {
        return search.wanted(Map.of(test.arch, List.of())).stream()
                .map(it -> Work.of(prefix, test.arch, it))
                .toList();
    }

    void observe(Observation observation) {
        test.spent(observation.result(), 0);
        search.observe(Work.unprefixed(prefix, observation));
    }

    List<Lookup> lookups() {
        Stream<Lookup> history = earlier == null
                ? Stream.of(new Lookup(
                        prefix + EARLIER, sources -> SuiteHistory.ofKernels(sources.carryover(), historyKey)))
                : Stream.empty();
        return Stream.concat(
                        history,
                        search.lookup(Set.of(test.arch)).stream()
                                .map(it -> new Lookup(prefix + it.key(), sources -> {
                                    try {
                                        return it.question().apply(sources);
                                    } catch (BadInputException e) {
                                        return new Refused(e.getMessage());
                                    }
                                })))
                .toList();
    }

    void learn(String key, String answer) {
        if (key.equals(prefix + EARLIER)) {
            earlier = Json.read(answer, SuiteHistory.OfKernels.class);
            return;
        }
        refused = Json.read(answer, Refused.class).refused();
        if (refused == null) {
            search.learn(key.substring(prefix.length()), answer);
        }
    }

    /** Why the kernels cannot be hooked. */
    Optional<String> refused() {
        return Optional.ofNullable(refused);
    }

    /** {@code address} is that of the live hooks' words, and is absent where the hooks are to be compiled. */
    record Found(SourceVersion version, Optional<Long> address, SuiteHistory.OfKernels earlier) {}

    Optional<Found> found() {
        Optional<Long> address = search.tableAddress(test.arch);
        return earlier == null || !search.done()
                ? Optional.empty()
                : Optional.of(new Found(
                        search.version(),
                        address.filter(it -> plan.delays() != Delays.COMPILED
                                && LiveProbes.obstacle(plan, address).isEmpty()),
                        earlier));
    }
}
