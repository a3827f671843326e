package dev.ttfleet.coordinator.bisect.search;

import java.util.BitSet;

/** How many of a set of candidates each node reaches. It reads the set 64 nodes at a time. */
final class ReachCounts {
    private final Graph graph;
    private final long[] words;
    /** For each word, the number of set bits in the words before it. The last entry is the total. */
    private final int[] before;

    ReachCounts(Graph graph, BitSet candidates) {
        this.graph = graph;
        words = candidates.toLongArray();
        before = new int[words.length + 1];
        for (int word = 0; word < words.length; word++) {
            before[word + 1] = before[word] + Long.bitCount(words[word]);
        }
    }

    int reachedBy(int node) {
        int[] spans = graph.spans(node);
        int count = 0;
        for (int i = 0; i < spans.length; i += 2) {
            count += below(spans[i + 1]) - below(spans[i]);
        }
        return count;
    }

    private int below(int node) {
        int word = node / Long.SIZE;
        return word < words.length
                ? before[word] + Long.bitCount(words[word] & ((1L << (node % Long.SIZE)) - 1))
                : before[words.length];
    }
}
