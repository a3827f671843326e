package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief;
import dev.ttfleet.coordinator.bisect.search.Capacity;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.bisect.search.Search;
import dev.ttfleet.coordinator.bisect.search.Want;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One phase's search, in the numbers of the whole range's nodes. */
final class Round {
    private final Phase phase;
    private final Search search;

    /** The range's node for each of the search's; empty where they are the same. */
    private final List<Integer> nodes;

    private final int runsEach;
    private final Rules rules;
    private int runs;

    private Round(Phase phase, Search search, List<Integer> nodes, Rules rules, int runsEach) {
        this.phase = phase;
        this.search = search;
        this.nodes = nodes;
        this.rules = rules;
        this.runsEach = runsEach;
    }

    static Round ofRange(Phase phase, CommitGraph history, Rules rules, int runsEach) {
        return new Round(
                phase,
                rules.search(
                        history.graph(),
                        history.nodes(history.range().skip()),
                        history.nodes(history.range().prebuilt()),
                        Set.of()),
                List.of(),
                rules,
                runsEach);
    }

    /** Compares the last of the suspects with the commits before them all, as a range of one commit. */
    static Round confirming(
            List<Integer> suspects, Set<String> soundHosts, CommitGraph history, Rules rules, int runsEach) {
        var members = new BitSet();
        suspects.forEach(members::set);
        int[] parents = history.graph().parentsOf(members);
        int[][] graph = new int[parents.length + 1][0];
        graph[parents.length] = IntStream.range(0, parents.length).toArray();
        List<Integer> nodes = IntStream.concat(Arrays.stream(parents), IntStream.of(members.length() - 1))
                .boxed()
                .toList();
        return new Round(
                Phase.CONFIRM,
                rules.forConfirming()
                        .search(new Graph(parents.length, 0, graph), new BitSet(), new BitSet(), soundHosts),
                nodes,
                rules,
                runsEach);
    }

    Phase phase() {
        return phase;
    }

    private int own(int node) {
        return nodes.isEmpty() ? node : nodes.indexOf(node);
    }

    private int inRange(int node) {
        return nodes.isEmpty() ? node : nodes.get(node);
    }

    /** {@code board} is the only one that was allowed to run it, if there was one. */
    void add(Reading reading, @Nullable String board, int made) {
        int node = own(reading.node());
        if (node < 0) {
            return;
        }
        var own = new Reading(
                node,
                reading.board(),
                rules.oriented(reading.mark()),
                reading.runs(),
                reading.failures(),
                reading.values());
        if (board == null) {
            search.add(own);
        } else {
            search.add(own, board);
        }
        runs += Math.max(made, reading.runs());
    }

    List<Want> next(List<Want> open, Capacity capacity) {
        var own = new Capacity(
                capacity.boards(),
                capacity.builds(),
                capacity.probes(),
                capacity.testsPerBuild(),
                node -> capacity.hostsWith().apply(inRange(node)));
        return search
                .next(
                        open.stream()
                                .map(it -> new Want(own(it.node()), it.boards()))
                                .toList(),
                        own)
                .stream()
                .limit(affordableProbes())
                .map(it -> new Want(inRange(it.node()), it.boards()))
                .toList();
    }

    private int affordableProbes() {
        Integer budget = rules.maxRuns();
        return budget == null ? Integer.MAX_VALUE : Math.max(0, -Math.floorDiv(runs - budget, runsEach));
    }

    boolean matters(int node) {
        return own(node) >= 0 && search.matters(own(node));
    }

    List<Integer> worthKeeping() {
        return search.worthKeeping().stream().map(this::inRange).toList();
    }

    /** In the search's own nodes. */
    Optional<Answer> answer() {
        return search.answer()
                .or(() -> affordableProbes() > 0
                        ? Optional.empty()
                        : Optional.of(new Answer(Answer.Reason.BUDGET_SPENT, belief().suspects(), null)));
    }

    /** In the search's own nodes. */
    Belief belief() {
        return search.belief();
    }
}
