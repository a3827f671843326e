package dev.ttfleet.coordinator.bisect.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds runs to those that a {@link BayesianSearch} has open, each where it tells the most for its cost. */
final class RunChoice {
    /** A build's assumed cost, in runs. With the true, far higher cost the search stays on built commits and doubles its runs. */
    private static final double UNBUILT_COST = 2;

    /** About how often a commit that is worth a build gets run. */
    private static final int TYPICAL_RUNS = 20;

    private static final double ROOM_FOR_ROUNDING = 0.99;

    private final double[] testability;
    private final double floor;
    private final Capacity capacity;
    private final Shortlist shortlist;
    private final Map<Integer, Integer> openRuns = new TreeMap<>();
    private final BitSet paidFor = new BitSet();
    private final BitSet full = new BitSet();
    private int builds;

    /** A run that would tell less than {@code floor} is made only if no other is open. */
    RunChoice(
            InformationGain forecast,
            double[] testability,
            double floor,
            List<Want> open,
            Capacity capacity,
            Readings evidence) {
        this.testability = testability;
        this.floor = floor;
        this.capacity = capacity;
        open.forEach(want -> openRuns.merge(want.node(), 1, Integer::sum));
        evidence.scored()
                .filter(node -> !capacity.hostsWith().apply(node).isEmpty())
                .forEach(paidFor::set);
        openRuns.keySet().forEach(this::noteRuns);
        builds = capacity.freeBuilds(open);
        shortlist = new Shortlist(forecast, inPlay(forecast));
    }

    /**
     * Open runs only lower what another tells. So a node that by itself is worth less than the dearest run at the floor
     * would be the best only when none is worth making.
     */
    private int[] inPlay(InformationGain forecast) {
        double leastChance = 1;
        for (double chance : testability) {
            if (chance > 0 && chance < leastChance) {
                leastChance = chance;
            }
        }
        double least = ROOM_FOR_ROUNDING * floor * leastChance / UNBUILT_COST;
        var nodes = new BitSet(testability.length);
        for (int node = 0; node < testability.length; node++) {
            if (forecast.alone(node) * testability[node] >= least) {
                nodes.set(node);
            }
        }
        openRuns.keySet().forEach(nodes::set);
        return nodes.stream().toArray();
    }

    /** Up to so many nodes, one for each further run. */
    List<Integer> choose(int count) {
        var chosen = new ArrayList<Integer>();
        openRuns.forEach(shortlist::allowFor);
        while (chosen.size() < count) {
            int best = mostTelling();
            if (best < 0 || (!openRuns.isEmpty() && shortlist.beyondOpenRuns(best) < floor)) {
                break;
            }
            int node = shortlist.node(best);
            builds -= paidFor.get(node) ? 0 : 1;
            openRuns.merge(node, 1, Integer::sum);
            noteRuns(node);
            chosen.add(node);
            if (chosen.size() < count) {
                shortlist.allowFor(node, 1);
            }
        }
        return chosen;
    }

    private void noteRuns(int node) {
        paidFor.set(node);
        full.set(node, openRuns.getOrDefault(node, 0) >= capacity.boardsFor(node, TYPICAL_RUNS));
    }

    /** A place on the shortlist, or -1. */
    private int mostTelling() {
        int best = -1;
        double most = -1;
        for (int place = 0; place < shortlist.size(); place++) {
            int node = shortlist.node(place);
            boolean built = paidFor.get(node);
            if (testability[node] == 0 || full.get(node) || (!built && builds <= 0)) {
                continue;
            }
            double worth = shortlist.beyondOpenRuns(place) * testability[node] / (built ? 1 : UNBUILT_COST);
            if (worth > most) {
                best = place;
                most = worth;
            }
        }
        return best;
    }
}
