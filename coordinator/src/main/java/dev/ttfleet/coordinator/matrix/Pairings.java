package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For a comparison, one board runs all sides of a group forwards and then backwards (A B B A), so that neither the board
 * nor a steady drift favours a side. Such a set counts only once it is whole; if its board is lost, it starts again on
 * another.
 */
final class Pairings implements RunOrder {
    private final MatrixPlan plan;
    private final CellTallies tallies;
    private final List<List<Integer>> groups;
    private final int[] groupOf;
    private final int sets;
    private final List<Tree> trees;
    private final BitSet whole = new BitSet();
    private final Map<Place, Map<CellRun, Observation>> begun = new LinkedHashMap<>();
    /** The boards whose host could not run a set. */
    private final Map<Integer, Set<String>> refused = new TreeMap<>();
    /** Which set each board is to run. Only a hint: it is found again from what has begun and what is under way. */
    private final Map<String, Integer> claims = new HashMap<>();

    private int firstOpen;

    private record Place(int set, String board) {}

    Pairings(MatrixPlan plan, CellTallies tallies) {
        this.plan = plan;
        this.tallies = tallies;
        this.trees = plan.treesWorthKeeping();
        this.groups = plan.groups();
        this.groupOf = new int[plan.cells().size()];
        for (int group = 0; group < groups.size(); group++) {
            for (int cell : groups.get(group)) {
                groupOf[cell] = group;
            }
        }
        this.sets = groups.size() * ((plan.trial().runs() + 1) / 2);
    }

    private List<CellRun> turns(int set) {
        List<Integer> sides = new ArrayList<>(groups.get(set % groups.size()));
        int round = set / groups.size();
        // Each side takes its turn at going first, also across groups that have one run each.
        Collections.rotate(sides, round + set % groups.size());
        List<CellRun> turns = new ArrayList<>();
        for (int run = 2 * round; run < Math.min(2 * round + 2, plan.trial().runs()); run++) {
            for (int cell : sides) {
                turns.add(new CellRun(cell, run));
            }
            Collections.reverse(sides);
        }
        return turns;
    }

    private Place placeOf(String key) {
        CellRun turn = CellRun.of(key);
        return new Place(turn.run() / 2 * groups.size() + groupOf[turn.cell()], CellRun.boardOf(key));
    }

    @Override
    public void observe(Observation observation) {
        Place place = placeOf(observation.key());
        if (whole.get(place.set())) {
            return;
        }
        if (observation.result().outcome() == Outcome.UNTESTABLE) {
            refused.computeIfAbsent(place.set(), it -> new HashSet<>()).add(place.board());
            turns(place.set()).forEach(turn -> tallies.excuse(turn.cell(), observation));
            return;
        }
        Map<CellRun, Observation> seen = begun.computeIfAbsent(place, it -> new LinkedHashMap<>());
        seen.put(CellRun.of(observation.key()), observation);
        tallies.hosts().hear(observation);
        boolean complete = seen.size() == turns(place.set()).size();
        Board board = observation.board();
        if (complete && board != null && tallies.hosts().failsAlone(board)) {
            begun.remove(place);
            refused.computeIfAbsent(place.set(), it -> new HashSet<>()).add(place.board());
            tallies.hosts().setAside(board.host(), seen.size());
        } else if (complete) {
            seen.forEach((turn, result) -> tallies.add(turn, 1, result));
            whole.set(place.set());
            firstOpen = whole.nextClearBit(firstOpen);
            begun.keySet().removeIf(other -> other.set() == place.set());
            refused.remove(place.set());
        }
    }

    @Override
    public Iterator<Unit> wanted(Situation situation) {
        Map<String, String> hosts = hosts(situation);
        Set<String> finishers = new HashSet<>(claims.keySet());
        finishers.removeIf(board -> !whole.get(Objects.requireNonNull(claims.get(board))));
        Set<String> built = new HashSet<>(hosts.values());
        trees.forEach(tree -> built.retainAll(situation.hostsWith(tree)));
        claims.entrySet().removeIf(claim -> !canRun(new Place(claim.getValue(), claim.getKey()), hosts));
        Set<Integer> claimed = new HashSet<>(claims.values());
        Consumer<Place> claim = place -> {
            if (!claims.containsKey(place.board()) && canRun(place, hosts) && claimed.add(place.set())) {
                claims.put(place.board(), place.set());
            }
        };
        Stream.concat(situation.underWay().stream().map(this::placeOf), begun.keySet().stream())
                .forEach(claim);
        List<String> boards = hosts.keySet().stream()
                .sorted(Comparator.comparing(board -> !built.contains(hosts.get(board))))
                .toList();
        for (String board : boards) {
            for (int set = firstOpen; set < sets && !claims.containsKey(board); set = whole.nextClearBit(set + 1)) {
                claim.accept(new Place(set, board));
            }
        }
        for (String board : boards) {
            if (finishers.contains(board) && !claims.containsKey(board)) {
                takeOver(
                        board,
                        situation,
                        hosts,
                        place -> !finishers.contains(place.board())
                                && !(begun.containsKey(place) && built.contains(hosts.get(place.board()))));
            }
        }
        List<Unit> units = new ArrayList<>();
        for (String board : boards) {
            Integer set = claims.get(board);
            if (set != null) {
                Map<CellRun, Observation> seen = begun.getOrDefault(new Place(set, board), Map.of());
                // One at a time, or a side whose tree is built first would jump the order.
                turns(set).stream()
                        .filter(turn ->
                                !seen.containsKey(turn) && !situation.underWay().contains(turn.key(board)))
                        .findFirst()
                        .ifPresent(turn -> units.add(plan.unit(
                                turn.key(board), turn.cell(), 1, plan.needs().on(board))));
            }
        }
        return units.iterator();
    }

    /**
     * Gives a board that has just finished a set one that waits for a build or a busy board. No other board may take one,
     * or a set could pass to and fro and never start.
     */
    private void takeOver(String board, Situation situation, Map<String, String> hosts, Predicate<Place> waits) {
        Set<Place> running = situation.underWay().stream().map(this::placeOf).collect(Collectors.toSet());
        claims.entrySet().stream()
                .map(claim -> new Place(claim.getValue(), claim.getKey()))
                .filter(place ->
                        !running.contains(place) && waits.test(place) && canRun(new Place(place.set(), board), hosts))
                .min(Comparator.comparingInt(Place::set))
                .ifPresent(place -> {
                    claims.remove(place.board());
                    claims.put(board, place.set());
                });
    }

    private boolean canRun(Place place, Map<String, String> hosts) {
        String host = hosts.get(place.board());
        return host != null
                && !whole.get(place.set())
                && refused.getOrDefault(place.set(), Set.of()).stream()
                        .noneMatch(board -> host.equals(hosts.get(board)));
    }

    /** Each board's host. */
    private static Map<String, String> hosts(Situation situation) {
        Map<String, String> hosts = new LinkedHashMap<>();
        situation.boards().forEach(board -> hosts.put(board.id(), board.host()));
        return hosts;
    }

    @Override
    public boolean stillWants(String key) {
        Place place = placeOf(key);
        return Objects.equals(claims.get(place.board()), place.set());
    }

    @Override
    public boolean done(Situation situation) {
        if (firstOpen >= sets) {
            return true;
        }
        if (refused.isEmpty() || situation.boards().isEmpty()) {
            return false;
        }
        Map<String, String> hosts = hosts(situation);
        return IntStream.iterate(firstOpen, set -> set < sets, set -> whole.nextClearBit(set + 1))
                .noneMatch(set -> hosts.keySet().stream().anyMatch(board -> canRun(new Place(set, board), hosts)));
    }
}
