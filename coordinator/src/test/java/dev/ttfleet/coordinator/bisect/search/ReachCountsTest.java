package dev.ttfleet.coordinator.bisect.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReachCountsTest {
    @Property(seed = "1", tries = 100)
    void countsAndSplitsAgreeWithAskingForEachCandidate(@ForAll long seed) {
        var random = new Random(seed);
        int[][] parents = IntStream.range(0, 2 + random.nextInt(200))
                .mapToObj(node -> node == 0
                        ? new int[0]
                        : random.nextInt(5) > 0
                                ? new int[] {node - 1}
                                : random.ints(2, 0, node).toArray())
                .toArray(int[][]::new);
        var graph = new Graph(1, 0, parents);
        var members = new BitSet();
        for (int stretch = 0; stretch < 3; stretch++) {
            int from = random.nextInt(1, graph.size());
            members.set(from, Math.min(graph.size(), from + 1 + random.nextInt(70)));
        }
        var counts = new ReachCounts(graph, members);
        var piece = new CandidateSet(members);

        IntStream.range(0, graph.size()).forEach(node -> {
            long reached = members.stream()
                    .filter(member -> graph.reaches(node, member))
                    .count();
            assertThat(counts.reachedBy(node)).isEqualTo(reached);
            assertThat(piece.isSplitBy(graph, node)).isEqualTo(reached > 0 && reached < piece.size());
        });
    }
}
