package dev.ttfleet.coordinator.bisect.search;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * A range's commits as nodes, parents before children. Node 0 is the good end, and the last is the bad end.
 *
 * <p>The nodes below {@link #first} are taken to be good. All others are <em>candidates</em>: if one is the culprit,
 * exactly the nodes that reach it are bad. The first candidates are the merge bases, where the good end is no ancestor.
 */
public final class Graph {
    public static final int GOOD_END = 0;

    private final int first;
    private final int bases;
    private final int[][] parents;
    /** The candidates that each node reaches, as from-to pairs. Histories are nearly linear, so there are few. */
    private final int[][] spans;

    public Graph(int first, int bases, int[][] parents) {
        this.first = first;
        this.bases = bases;
        this.parents = parents;
        this.spans = new int[parents.length][];
        var reached = new BitSet();
        for (int node = 0; node < parents.length; node++) {
            int[] before = node > first && Arrays.equals(parents[node], new int[] {node - 1}) ? spans[node - 1] : null;
            if (before != null) {
                // Most commits only lengthen their parent's last span, which spares a pass over the range.
                spans[node] = before.clone();
                spans[node][before.length - 1]++;
                continue;
            }
            reached.clear();
            reached.set(node, node >= first);
            for (int parent : parents[node]) {
                addAncestors(parent, reached);
            }
            spans[node] = spansOf(reached);
        }
    }

    /** A set's stretches of neighbours, as from-to pairs. */
    static int[] spansOf(BitSet nodes) {
        IntStream.Builder pairs = IntStream.builder();
        int from = nodes.nextSetBit(0);
        while (from >= 0) {
            int to = nodes.nextClearBit(from);
            pairs.add(from).add(to);
            from = nodes.nextSetBit(to);
        }
        return pairs.build().toArray();
    }

    public int size() {
        return parents.length;
    }

    public int first() {
        return first;
    }

    public int badEnd() {
        return parents.length - 1;
    }

    /** Whether a node is an ancestor of both ends, and so outside the range. */
    public boolean isBase(int node) {
        return node != GOOD_END && node < first + bases;
    }

    /** What every search tests at its start: the two ends and the merge bases. */
    int[] ends() {
        return IntStream.concat(IntStream.of(badEnd(), GOOD_END), IntStream.range(first, first + bases))
                .toArray();
    }

    /** The parents of a set of nodes that lie outside it. */
    public int[] parentsOf(BitSet nodes) {
        return nodes.stream()
                .flatMap(node -> Arrays.stream(parents[node]))
                .filter(parent -> !nodes.get(parent))
                .distinct()
                .toArray();
    }

    /** The good end and its descendants. */
    BitSet fromGoodEnd() {
        var nodes = new BitSet();
        for (int node = 0; node < size(); node++) {
            nodes.set(node, node == GOOD_END || Arrays.stream(parents[node]).anyMatch(nodes::get));
        }
        return nodes;
    }

    /** Whether a candidate is the node itself or one of its ancestors. */
    boolean reaches(int node, int candidate) {
        int at = Arrays.binarySearch(spans[node], candidate);
        return at >= 0 ? at % 2 == 0 : (-at - 1) % 2 == 1;
    }

    /** Adds the candidates that a node reaches. */
    void addAncestors(int node, BitSet set) {
        for (int i = 0; i < spans[node].length; i += 2) {
            set.set(spans[node][i], spans[node][i + 1]);
        }
    }

    /** The first candidate after this one of which {@link #reaches} says otherwise, or else {@link #size}. */
    int nextChange(int node, int candidate) {
        int at = Arrays.binarySearch(spans[node], candidate);
        int next = at >= 0 ? at + 1 : -at - 1;
        return next < spans[node].length ? spans[node][next] : size();
    }

    /** The candidates that a node reaches, as from-to pairs. Not a copy. */
    int[] spans(int node) {
        return spans[node];
    }
}
