package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A range as a search's graph, and the commit that each node stands for. */
public final class CommitGraph {
    private static final int SHORT_ID = 10;

    private final Range range;
    private final List<String> ids = new ArrayList<>();
    private final Map<String, Integer> nodes = new HashMap<>();
    private final Map<String, Commit> commits = new HashMap<>();
    private final Graph graph;

    public CommitGraph(Range range) {
        this.range = range;
        List<Commit> candidates =
                Stream.concat(range.bases().stream(), range.commits().stream()).toList();
        candidates.forEach(commit -> commits.put(commit.id(), commit));
        number(range.good().id());
        // A branch that left before the good end has a parent outside the range, which may have to be tested.
        range.commits().stream()
                .flatMap(this::parents)
                .filter(parent -> !commits.containsKey(parent))
                .forEach(this::number);
        int first = ids.size();
        candidates.forEach(commit -> number(commit.id()));
        commits.put(range.good().id(), range.good());
        int[][] parents = new int[ids.size()][0];
        for (Commit commit : range.commits()) {
            parents[node(commit.id())] = parents(commit).mapToInt(this::node).toArray();
        }
        graph = new Graph(first, range.bases().size(), parents);
    }

    private Stream<String> parents(Commit commit) {
        return commit.parents().stream().limit(range.firstParent() ? 1 : Long.MAX_VALUE);
    }

    private void number(String id) {
        if (nodes.putIfAbsent(id, ids.size()) == null) {
            ids.add(id);
        }
    }

    public static String shorten(String id) {
        return id.substring(0, Math.min(SHORT_ID, id.length()));
    }

    public Range range() {
        return range;
    }

    public Graph graph() {
        return graph;
    }

    public String id(int node) {
        return ids.get(node);
    }

    public String shortId(int node) {
        return shorten(id(node));
    }

    /** Empty for an ancestor of the good end, of which only the id is known. */
    public Optional<Commit> commit(String id) {
        return Optional.ofNullable(commits.get(id));
    }

    /** A commit's index in the range; -1 for the good end and whatever else lies before it. */
    public int position(String id) {
        return Math.max(-1, node(id) - graph.first() - range.bases().size());
    }

    public int node(String id) {
        return Objects.requireNonNull(nodes.get(id), id);
    }

    BitSet nodes(List<String> commitIds) {
        var some = new BitSet();
        commitIds.forEach(id -> some.set(node(id)));
        return some;
    }
}
