package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.search.Answer.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for a test whose verdicts can be believed. It cuts the range with as many probes as the fleet can take,
 * and tests the commits that its answer rests on a second time.
 */
public final class PlainSearch implements Search {
    private static final int CONFIRMED = 2;

    /** Twice as many at once would save a seventh of the time, for twice the builds. */
    private static final int MOST_PROBES = 64;

    private final Graph graph;
    private final Readings evidence;
    private final BitSet prebuilt;
    private final boolean boardsDiffer;
    private final Set<String> soundHosts;

    private Deduction known;
    private BitSet worthProbing = new BitSet();
    /** How many more readings each end, and each node that the answer rests on, has to give. */
    private final Map<Integer, Integer> owed = new LinkedHashMap<>();

    /** The culprit's parents that are still to be tested on a board that found the culprit bad. */
    private final BitSet unpaired = new BitSet();

    private boolean confirming;
    private @Nullable Answer answer;

    /**
     * With {@code boardsDiffer}, as under a metric's threshold, one board must see both culprit and parent. {@code soundHosts} have
     * found some commit good before this search.
     */
    public PlainSearch(Graph graph, BitSet skipped, BitSet prebuilt, boolean boardsDiffer, Set<String> soundHosts) {
        this.soundHosts = soundHosts;
        this.graph = graph;
        this.prebuilt = prebuilt;
        this.evidence = new Readings(graph, skipped, 1);
        this.boardsDiffer = boardsDiffer;
        this.known = new Deduction(graph, evidence);
        this.answer = decide().orElse(null);
    }

    @Override
    public void add(Reading reading) {
        evidence.add(reading);
        known = new Deduction(graph, evidence);
        answer = decide().orElse(null);
    }

    private Optional<Answer> decide() {
        owed.clear();
        unpaired.clear();
        worthProbing = new BitSet();
        confirming = false;
        if (evidence.isUntestable(Graph.GOOD_END) && evidence.isUntestable(graph.badEnd())) {
            return Optional.of(Answer.of(Reason.END_UNTESTABLE, Graph.GOOD_END, graph.badEnd()));
        }
        if (known.flip().isPresent()) {
            return known.flip();
        }
        for (int end : graph.ends()) {
            owe(end, evidence.shortOf(end, 1));
        }
        if (evidence.has(Graph.GOOD_END, Mark.BAD) || evidence.has(graph.badEnd(), Mark.GOOD)) {
            return decideOnEnds();
        }
        if (known.inversion().isPresent()) {
            return known.inversion();
        }
        worthProbing = known.untried();
        if (worthProbing.isEmpty() && evidence.isScored(known.lowest())) {
            worthProbing = known.witnesses();
        }
        if (!worthProbing.isEmpty()) {
            return Optional.empty();
        }
        oweConfirmation();
        return owed.isEmpty() ? Optional.of(known.answer()) : Optional.empty();
    }

    /** An end is not what the job says. The range no longer matters, but that end is tested again. */
    private Optional<Answer> decideOnEnds() {
        boolean goodIsBad = evidence.has(Graph.GOOD_END, Mark.BAD);
        boolean badIsGood = evidence.has(graph.badEnd(), Mark.GOOD);
        owe(Graph.GOOD_END, evidence.shortOf(Graph.GOOD_END, goodIsBad ? CONFIRMED : 1));
        owe(graph.badEnd(), evidence.shortOf(graph.badEnd(), badIsGood ? CONFIRMED : 1));
        if (!owed.isEmpty()) {
            return Optional.empty();
        }
        if (goodIsBad && badIsGood) {
            return Optional.of(Answer.of(Reason.ENDS_REVERSED));
        }
        return known.inversion()
                .or(() -> Optional.of(Answer.of(goodIsBad ? Reason.GOOD_END_IS_BAD : Reason.BAD_END_IS_GOOD)));
    }

    private void oweConfirmation() {
        confirming = true;
        int lowest = known.lowest();
        owe(lowest, evidence.shortOf(lowest, CONFIRMED));
        for (int parent : graph.parentsOf(known.suspects())) {
            owe(parent, evidence.shortOf(parent, CONFIRMED));
            boolean comparable = evidence.confirmable(parent)
                    && evidence.confirmable(lowest)
                    && !boardsOf(lowest).isEmpty()
                    && evidence.of(parent).stream().noneMatch(PlainSearch::holdsForEveryBoard);
            if (comparable
                    && needsOneBoard(lowest, parent)
                    && Collections.disjoint(boardsOf(lowest), boardsOf(parent))) {
                owe(parent, 1);
                unpaired.set(parent);
            }
        }
    }

    /**
     * Whether the two verdicts may differ because of where they were reached: on boards of different types, or with the
     * bad one from a single host that has never passed the test.
     */
    private boolean needsOneBoard(int culprit, int parent) {
        Set<String> types = where(parent, Mark.GOOD, Board::type);
        Set<String> hosts = where(culprit, Mark.BAD, Board::host);
        boolean trusted = hosts.size() > 1
                || !Collections.disjoint(hosts, soundHosts)
                || evidence.scored()
                        .anyMatch(node -> !Collections.disjoint(hosts, where(node, Mark.GOOD, Board::host)));
        return boardsDiffer
                || !trusted
                || (!types.isEmpty() && Collections.disjoint(types, where(culprit, Mark.BAD, Board::type)));
    }

    /** Whether a verdict names no board, as that of a failed import does once all hosts have tried it. */
    private static boolean holdsForEveryBoard(Reading reading) {
        return reading.mark() != Mark.UNTESTABLE && reading.board() == null;
    }

    private Set<String> where(int node, Mark mark, Function<Board, String> trait) {
        return evidence.of(node).stream()
                .filter(reading -> reading.mark() == mark)
                .flatMap(reading -> Stream.ofNullable(reading.board()))
                .map(trait)
                .collect(Collectors.toSet());
    }

    private void owe(int node, int readings) {
        if (readings > 0) {
            owed.merge(node, readings, Math::max);
        }
    }

    private List<String> boardsOf(int node) {
        return evidence.of(node).stream()
                .filter(reading -> reading.mark() != Mark.UNTESTABLE)
                .flatMap(reading -> Stream.ofNullable(reading.board()))
                .map(Board::id)
                .toList();
    }

    @Override
    public List<Want> next(List<Want> open, Capacity capacity) {
        var wants = new ArrayList<Want>();
        if (answer != null) {
            return wants;
        }
        if (!unpaired.isEmpty() && culpritsBoard(capacity).isEmpty()) {
            // Its boards have dropped out, so another has to see it before a parent can follow it there.
            return List.of(Want.anywhere(known.lowest()));
        }
        owed.forEach((node, count) -> Stream.concat(
                        open.stream().filter(want -> want.node() == node),
                        Stream.generate(() -> new Want(node, boardsFor(node, capacity))))
                .limit(count)
                .forEach(wants::add));
        int checks = wants.size();
        open.stream()
                .filter(want -> worthProbing.get(want.node()) && !owed.containsKey(want.node()))
                .forEach(wants::add);
        int room = Math.min(Math.min(MOST_PROBES, capacity.probes()) - wants.size(), capacity.freeBuilds(wants));
        if (room > 0) {
            choose(wants, room).forEach(node -> wants.add(Want.anywhere(node)));
        }
        var counts = new ReachCounts(graph, known.suspects());
        double half = known.suspects().cardinality() / 2.0;
        wants.subList(checks, wants.size())
                .sort(Comparator.comparingDouble(want -> Math.abs(counts.reachedBy(want.node()) - half)));
        return wants;
    }

    private List<Integer> choose(List<Want> wants, int room) {
        if (!worthProbing.intersects(known.suspects())) {
            return worthProbing.stream()
                    .filter(node -> wants.stream().noneMatch(want -> want.node() == node))
                    .limit(room)
                    .boxed()
                    .toList();
        }
        // Nothing is built while a download could still narrow the range.
        var downloads = (BitSet) worthProbing.clone();
        downloads.and(prebuilt);
        var cuts = new Cuts(
                graph, known.suspects(), downloads.isEmpty() ? worthProbing : downloads, evidence.testability());
        wants.forEach(want -> cuts.cutAt(want.node()));
        return cuts.choose(room);
    }

    /** A second opinion comes from another board if that takes no further build: the first one may be faulty. */
    private List<String> boardsFor(int node, Capacity capacity) {
        if (unpaired.get(node) || (boardsDiffer && confirming)) {
            return culpritsBoard(capacity).stream().toList();
        }
        List<String> used = boardsOf(node);
        if (used.isEmpty()) {
            return List.of();
        }
        List<String> elsewhere =
                isSurprisingEnd(node) && !evidence.has(node, Mark.UNTESTABLE) ? elsewhere(node, capacity) : List.of();
        if (!elsewhere.isEmpty()) {
            return elsewhere;
        }
        Set<String> hosts = capacity.hostsWith().apply(node);
        return capacity.boards().stream()
                .filter(board -> hosts.contains(board.host()) && !used.contains(board.id()))
                .map(Board::id)
                .toList();
    }

    private boolean isSurprisingEnd(int node) {
        return node == Graph.GOOD_END
                ? evidence.has(node, Mark.BAD)
                : node == graph.badEnd() && evidence.has(node, Mark.GOOD);
    }

    /** An end that would end the job is worth a build on another type of board, or else on another host. */
    private List<String> elsewhere(int end, Capacity capacity) {
        Mark surprise = end == Graph.GOOD_END ? Mark.BAD : Mark.GOOD;
        return Stream.<Function<Board, String>>of(Board::type, Board::host)
                .map(trait -> {
                    Set<String> seen = where(end, surprise, trait);
                    return capacity.boards().stream()
                            .filter(board -> !seen.contains(trait.apply(board)))
                            .map(Board::id)
                            .toList();
                })
                .filter(boards -> !boards.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private Optional<String> culpritsBoard(Capacity capacity) {
        List<String> present = capacity.boards().stream().map(Board::id).toList();
        return boardsOf(known.lowest()).stream().filter(present::contains).findFirst();
    }

    @Override
    public boolean matters(int node) {
        return answer == null
                && (owed.containsKey(node)
                        || worthProbing.get(node)
                        || (!unpaired.isEmpty() && node == known.lowest()));
    }

    @Override
    public List<Integer> worthKeeping() {
        return IntStream.concat(IntStream.of(known.lowest()), Arrays.stream(graph.parentsOf(known.suspects())))
                .filter(evidence::isScored)
                .limit(3)
                .boxed()
                .toList();
    }

    @Override
    public Optional<Answer> answer() {
        return Optional.ofNullable(answer);
    }

    @Override
    public Belief belief() {
        return known.belief();
    }
}
