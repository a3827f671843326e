package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.bisect.search.Answer.Reason;
import dev.ttfleet.coordinator.bisect.search.Posterior.Group;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for a test whose single runs cannot be believed. It runs wherever it learns the most for the cost, until
 * one candidate, or "no culprit", is likely enough.
 */
public final class BayesianSearch implements Search {
    /** A run that would tell less than this share of what the best one does is not worth a board or a build. */
    private static final double NEGLIGIBLE = 0.1;
    /** Ruling out ever smaller regressions takes ever more runs, so "no culprit" is never held to more than this. */
    private static final double ENOUGH_FOR_NONE = 0.99;

    /** Blaming a commit for nothing is the worst error, so it may take only this share of the doubt that is allowed. */
    private static final double DOUBT_OF_ANY_CULPRIT = 0.1;

    /** The least runs of each end. Two or three values that happen to agree would pass for a metric without noise. */
    private static final int RUNS_TO_BE_ALIKE = 5;

    /** Nodes whose builds the hosts are asked to keep. */
    private static final int KEPT = 4;

    /** Tests without a verdict after which a node is given up. */
    private static final int PATIENCE = 3;

    private static final int CONFIRMED = 2;

    /** Nothing is built while a run of a prebuilt commit would tell this share of what the best run does. */
    private static final double ENOUGH_FOR_A_DOWNLOAD = 0.5;

    private final Graph graph;
    private final BitSet prebuilt;
    private final Model model;
    private final double confidence;
    private final Readings evidence;
    private final Partition partition;
    private final ProbeBoards probeBoards;

    private Posterior posterior;
    private @Nullable InformationGain alone;
    private List<Integer> owed = List.of();
    private @Nullable Answer answer;

    private BayesianSearch(Graph graph, BitSet skipped, BitSet prebuilt, Model model, double confidence) {
        this.graph = graph;
        this.prebuilt = prebuilt;
        this.model = model;
        this.confidence = confidence;
        this.evidence = new Readings(graph, skipped, PATIENCE);
        this.probeBoards = new ProbeBoards(graph, evidence, model.calibrates());
        var candidates = new BitSet();
        candidates.set(graph.first(), graph.size());
        this.partition = new Partition(graph, candidates);
        this.posterior = new Posterior(graph, model, partition);
        this.answer = decide().orElse(null);
    }

    /** Looks for a rise of the failure rate, or else for a fall. */
    public static Search ofFailureRates(
            Graph graph, BitSet skipped, BitSet prebuilt, double confidence, boolean rising) {
        return new BayesianSearch(
                graph, skipped, prebuilt, rising ? new RateModel() : new FallingRateModel(), confidence);
    }

    /** Looks for a change of the metric by at least the fraction {@code leastChange}. */
    public static Search ofMetric(
            Graph graph, BitSet skipped, BitSet prebuilt, double confidence, boolean falling, double leastChange) {
        return new BayesianSearch(graph, skipped, prebuilt, new StepModel(falling, leastChange), confidence);
    }

    @Override
    public void add(Reading reading) {
        if (reading.mark() != Mark.UNTESTABLE) {
            if (!evidence.isScored(reading.node())) {
                partition.split(reading.node());
            }
            model.add(reading);
            alone = null;
            posterior = new Posterior(graph, model, partition);
        }
        probeBoards.hear(reading);
        evidence.add(reading);
        answer = decide().orElse(null);
    }

    /** A board that cannot run an end, perhaps on a broken host, does not make that end untestable. */
    @Override
    public void add(Reading reading, String board) {
        if (reading.mark() == Mark.UNTESTABLE && model.calibrates()) {
            probeBoards.refuse(reading.node(), board);
        } else {
            add(reading);
        }
    }

    private Optional<Answer> decide() {
        owed = shortOf(Arrays.stream(graph.ends()), 1);
        List<Integer> lost = Stream.of(Graph.GOOD_END, graph.badEnd())
                .filter(evidence::isUntestable)
                .toList();
        if (!lost.isEmpty()) {
            return Optional.of(new Answer(Reason.END_UNTESTABLE, lost, null));
        }
        if (!owed.isEmpty()) {
            return Optional.empty();
        }
        double none = posterior.none().mass();
        if (none >= Math.min(confidence, ENOUGH_FOR_NONE)) {
            owed = shortOf(IntStream.of(graph.badEnd(), Graph.GOOD_END), RUNS_TO_BE_ALIKE);
            if (!owed.isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(
                    posterior.showsImprovement()
                            ? Answer.of(Reason.ENDS_REVERSED)
                            : new Answer(Reason.ENDS_ALIKE, List.of(), none));
        }
        Group best = posterior.groups().get(0);
        BitSet suspects = best.members();
        if (best.mass() < confidence || none > DOUBT_OF_ANY_CULPRIT * (1 - confidence) || canBeSplit(best.piece())) {
            return Optional.empty();
        }
        owed = shortOf(IntStream.concat(suspects.stream(), Arrays.stream(graph.parentsOf(suspects))), CONFIRMED);
        return owed.isEmpty() ? Optional.of(Answer.blaming(graph, suspects, best.mass())) : Optional.empty();
    }

    private List<Integer> shortOf(IntStream nodes, int verdicts) {
        return nodes.filter(node -> evidence.shortOf(node, verdicts) > 0)
                .boxed()
                .toList();
    }

    private boolean canBeSplit(CandidateSet piece) {
        return IntStream.range(piece.first(), graph.size())
                .anyMatch(node -> piece.isSplitBy(graph, node) && !evidence.isUntestable(node));
    }

    @Override
    public List<Want> next(List<Want> open, Capacity fleet) {
        var wants = new ArrayList<Want>();
        if (answer != null) {
            return wants;
        }
        double[] testability = evidence.testability();
        Prospect prospect = prospect(fleet.boards(), testability);
        List<Board> boards = prospect.boards();
        InformationGain forecast = prospect.forecast();
        Capacity capacity = fleet.on(boards);
        List<String> where = boards.size() == fleet.boards().size()
                ? List.of()
                : boards.stream().map(Board::id).toList();
        double floor = NEGLIGIBLE * forecast.most(testability);
        wants.addAll(probeBoards.calibration(boards));
        int pinned = wants.size();
        for (int node : owed) {
            if (Stream.concat(wants.stream(), open.stream()).noneMatch(want -> want.node() == node)) {
                wants.add(new Want(node, where));
            }
        }
        for (Want want : open) {
            int node = want.node();
            boolean worthItsBuild = evidence.isScored(node) || owed.contains(node) || forecast.alone(node) >= floor;
            if (!probeBoards.isCalibration(want) && matters(node) && worthItsBuild) {
                wants.add(want);
            }
        }
        int room = Math.max(1, Math.min(ProbeBoards.MOST, boards.size())) - (wants.size() - pinned);
        if (room > 0) {
            new RunChoice(forecast, preferringDownloads(testability, forecast), floor, wants, capacity, evidence)
                    .choose(room)
                    .forEach(node -> wants.add(new Want(node, where)));
        }
        return wants;
    }

    private double[] preferringDownloads(double[] testability, InformationGain forecast) {
        if (prebuilt.isEmpty()) {
            return testability;
        }
        double[] atHand = IntStream.range(0, testability.length)
                .mapToDouble(node -> prebuilt.get(node) || evidence.isScored(node) ? testability[node] : 0)
                .toArray();
        return forecast.most(atHand) >= ENOUGH_FOR_A_DOWNLOAD * forecast.most(testability) ? atHand : testability;
    }

    private record Prospect(List<Board> boards, InformationGain forecast) {}

    /** The boards whose runs would tell the most. More of them count for more, but each repeats the others a little. */
    private Prospect prospect(List<Board> fleet, double[] testability) {
        List<List<Board>> choices = probeBoards.choices(fleet, posterior.doubted());
        return choices.size() == 1
                ? new Prospect(choices.get(0), forecast())
                : choices.stream()
                        .map(boards -> new Prospect(boards, new InformationGain(graph, model, posterior.on(boards))))
                        .max(Comparator.comparingDouble(it -> it.forecast().most(testability)
                                * Math.log1p(it.boards().size())))
                        .orElseThrow();
    }

    private InformationGain forecast() {
        if (alone == null) {
            alone = new InformationGain(graph, model, posterior);
        }
        return alone;
    }

    @Override
    public boolean matters(int node) {
        return answer == null && !evidence.isUntestable(node);
    }

    @Override
    public List<Integer> worthKeeping() {
        InformationGain forecast = forecast();
        return evidence.scored()
                .boxed()
                .sorted(Comparator.comparingDouble(forecast::alone).reversed())
                .limit(KEPT)
                .toList();
    }

    @Override
    public Optional<Answer> answer() {
        return Optional.ofNullable(answer);
    }

    @Override
    public Belief belief() {
        BitSet suspects = posterior.suspects(confidence);
        List<Integer> nodes = suspects.stream().boxed().toList();
        BoardGroup odd = posterior.odd().orElse(null);
        if (posterior.none().mass() > 1 - confidence) {
            return new Belief(nodes, List.of(), List.of(), evidence.untestable(), null, odd);
        }
        var counts = new ReachCounts(graph, suspects);
        return new Belief(
                nodes,
                evidence.scored()
                        .filter(node -> counts.reachedBy(node) == 0)
                        .boxed()
                        .toList(),
                evidence.scored()
                        .filter(node -> counts.reachedBy(node) == nodes.size())
                        .boxed()
                        .sorted(Comparator.reverseOrder())
                        .toList(),
                evidence.untestable(),
                model.effect(posterior.badUnder(posterior.groups().get(0).piece())),
                odd);
    }
}
