package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.job.Simulation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one level knows at one moment.
 *
 * @param probes in the order that their results came
 * @param answer null while it searches
 */
public record LevelSnapshot(
        CommitGraph history,
        Rules rules,
        List<Probe> probes,
        Belief belief,
        @Nullable Answer answer,
        Phase phase) {
    /** Less those of incremental builds, once a search with clean ones has replaced them. */
    public Stream<Probe> probesOf(int node) {
        return probes.stream()
                .filter(probe -> probe.reading().node() == node)
                .filter(probe -> phase != Phase.CLEAN_SEARCH
                        || probe.reading().board() == null
                        || ProbeKey.parse(probe.key()).phase() == phase);
    }

    /** Whether it has an answer, and has confirmed that from clean builds. */
    public boolean restsOnCleanBuilds() {
        return answer != null && phase != Phase.SEARCH;
    }

    /** Of a node's metric, over all boards. */
    public Optional<Double> mean(int node) {
        return probesOf(node)
                .flatMap(probe -> probe.reading().values().stream())
                .mapToDouble(Double::doubleValue)
                .average()
                .stream()
                .boxed()
                .findFirst();
    }

    public int runs() {
        return probes.stream().mapToInt(Probe::runs).sum();
    }

    public static Simulation simulation(List<LevelSnapshot> searches) {
        return Simulation.of(searches.stream()
                .flatMap(search -> search.probes.stream())
                .flatMap(probe -> Stream.ofNullable(probe.reading().board()))
                .toList());
    }

    public Optional<String> culprit() {
        return Optional.ofNullable(answer)
                .filter(known -> known.reason() == Answer.Reason.FIRST_BAD)
                .map(known -> history.id(known.nodes().get(0)));
    }

    /** The commits that may be the culprit; none if the evidence points nowhere in the range. */
    public List<String> candidates() {
        return candidateNodes().stream().map(history::id).toList();
    }

    public List<Integer> candidateNodes() {
        return answer == null
                ? belief.suspects()
                : switch (answer.reason()) {
                    case FIRST_BAD, HIDDEN, BUDGET_SPENT -> answer.nodes();
                    default -> List.of();
                };
    }

    /** What the search holds of a commit. In a flaky one, that may be good although some of its runs failed. */
    public String verdict(int node) {
        Belief belief = belief();
        if (belief.good().contains(node)) {
            return belief.bad().contains(node) ? "good and bad" : Json.word(rules().oriented(Mark.GOOD));
        }
        if (belief.bad().contains(node)) {
            return Json.word(rules().oriented(Mark.BAD));
        }
        return belief.untestable().contains(node) ? "untestable" : "undecided";
    }
}
