package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Capacity;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Want;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches one range, as a {@link Planner} would. It is told how to make a tree of a commit, so the range may as well
 * lie in a dependency of what is built.
 */
public final class Level {
    /** A probe that has been offered and not yet read. Only a hint: what is known follows from the results alone. */
    private record Open(Want want, Unit unit) {}

    /** All that the choice of probes depends on, besides the open ones. */
    private record Circumstances(int results, List<Board> boards, int buildSlots, List<Boolean> built) {}

    private final CommitGraph history;

    private final Function<Checkout, Tree> treeOf;
    private final Trial trial;
    private final Needs needs;
    private final Phases rounds;
    private final ProbeWidth pace = new ProbeWidth();
    private final List<Probe> probes = new ArrayList<>();
    private final Map<String, Observation> observed = new HashMap<>();
    private final Set<String> failedBuilds = new HashSet<>();
    private final Map<Integer, Tree> trees = new HashMap<>();
    private List<Open> open = new ArrayList<>();
    private @Nullable Circumstances planned;

    public Level(Range range, Rules rules, Function<Checkout, Tree> treeOf, Trial trial, Needs needs) {
        this.history = new CommitGraph(range);

        this.treeOf = treeOf;
        this.trial = trial;
        this.needs = needs;
        this.rounds = new Phases(history, rules, treeOf.apply(range.bad()).mayBeWarm(), trial.runs());
    }

    public void observe(Observation observation) {
        String key = observation.key();
        int node = nodeOf(key);
        observed.put(key, observation);
        Rules before = rounds.rules();
        ResultReader.Ruling ruling = rounds.add(ProbeKey.parse(key), observation);
        open.removeIf(probe ->
                probe.unit().key().equals(key) || !isCurrent(probe.unit().key()));
        if (!rounds.rules().equals(before)) {
            probes.replaceAll(it ->
                    it.readAs(rounds.rule(ProbeKey.parse(it.key()), Objects.requireNonNull(observed.get(it.key())))));
        }
        Timings preparation = preparation(observation);
        var probe = new Probe(
                key,
                history.id(node),
                observation.attempt(),
                ruling.reading(),
                ruling.reason(),
                observation.result().runs().size(),
                timings(observation.result(), preparation),
                observation.result().timings().started(),
                preparation != null,
                observation.result().lacksCommand(),
                rounds.belief().suspects().size());
        probes.add(probe);
        pace.add(probe);
    }

    private boolean isCurrent(String key) {
        return ProbeKey.parse(key).phase() == rounds.current().phase();
    }

    /** The checkout and build that count towards this probe. A failed build answers many units, but counts once. */
    private @Nullable Timings preparation(Observation observation) {
        if (observation.result().outcome() != Outcome.BUILD_FAILED) {
            return observation.preparation();
        }
        return failedBuilds.add(observation.attempt()) ? observation.result().timings() : null;
    }

    private static Timings timings(Result result, @Nullable Timings before) {
        Timings run = result.outcome() == Outcome.BUILD_FAILED
                ? Timings.none(result.timings().started())
                : result.timings();
        return before == null
                ? run
                : new Timings(
                        before.started(),
                        before.checkout().plus(run.checkout()),
                        before.build().plus(run.build()),
                        run.test());
    }

    public List<Unit> wanted(Situation situation) {
        if (answer().isPresent()) {
            return List.of();
        }
        if (planned == null) {
            situation.underWay().stream()
                    .filter(key -> !observed.containsKey(key) && isCurrent(key))
                    .sorted()
                    .forEach(key -> open.add(offer(
                            key,
                            new Want(
                                    nodeOf(key),
                                    Stream.ofNullable(ProbeKey.parse(key).board())
                                            .toList()))));
        }
        var hosts = new HashMap<Integer, Set<String>>();
        Function<Integer, Set<String>> hostsWith =
                node -> hosts.computeIfAbsent(node, unused -> situation.hostsWith(tree(node)));
        if (!circumstances(situation, hostsWith).equals(planned)) {
            plan(situation, hostsWith);
            planned = circumstances(situation, hostsWith);
        }
        return open.stream().map(Open::unit).toList();
    }

    private Circumstances circumstances(Situation situation, Function<Integer, Set<String>> hostsWith) {
        List<Boolean> built = open.stream()
                .map(probe -> !hostsWith.apply(probe.want().node()).isEmpty())
                .toList();
        return new Circumstances(probes.size(), List.copyOf(situation.boards()), situation.buildSlots(), built);
    }

    private void plan(Situation situation, Function<Integer, Set<String>> hostsWith) {
        List<Board> boards = situation.boards();
        List<String> present = boards.stream().map(Board::id).toList();
        open.removeIf(probe -> !probe.want().boards().isEmpty()
                && Collections.disjoint(probe.want().boards(), present));
        // A bare checkout is too quick for build slots to be the limit.
        int builds = Math.max(1, tree(Graph.GOOD_END).build() == null ? boards.size() : situation.buildSlots());
        var capacity = new Capacity(
                boards, builds, pace.probes(boards.size(), builds), pace.testsPerBuild(), hostsWith::apply);
        List<Want> wants = rounds.current().next(open.stream().map(Open::want).toList(), capacity);

        var taken = new HashSet<>(situation.underWay());
        open.forEach(probe -> taken.add(probe.unit().key()));
        var next = new ArrayList<Open>();
        for (Want want : wants) {
            Optional<Open> kept =
                    open.stream().filter(probe -> probe.want().equals(want)).findFirst();
            kept.ifPresent(open::remove);
            next.add(kept.orElseGet(() -> offer(freshKey(want, taken), want)));
        }
        open = next;
    }

    private String freshKey(Want want, Set<String> taken) {
        String board = want.boards().size() == 1 ? want.boards().get(0) : null;
        for (int number = 1; ; number++) {
            String key = new ProbeKey(history.id(want.node()), rounds.current().phase(), number, board).toString();
            if (!observed.containsKey(key) && taken.add(key)) {
                return key;
            }
        }
    }

    private Open offer(String key, Want want) {
        Needs where = want.boards().isEmpty() ? needs : needs.among(want.boards());
        return new Open(want, new Unit(key, tree(want.node()), List.of(), trial, where));
    }

    private int nodeOf(String key) {
        return history.node(key.substring(0, key.indexOf('.')));
    }

    private Tree tree(int node) {
        Tree tree = trees.computeIfAbsent(
                node, unused -> treeOf.apply(history.range().bad().at(history.id(node))));
        return rounds.current().phase() == Phase.SEARCH ? tree : tree.withIncremental(false);
    }

    public boolean stillWants(String key) {
        return answer().isEmpty() && isCurrent(key) && rounds.current().matters(nodeOf(key));
    }

    public List<Tree> treesToKeep() {
        return rounds.current().worthKeeping().stream().map(this::tree).toList();
    }

    public Optional<Answer> answer() {
        return rounds.answer();
    }

    public LevelSnapshot findings() {
        return new LevelSnapshot(
                history,
                rounds.rules(),
                List.copyOf(probes),
                rounds.belief(),
                answer().orElse(null),
                rounds.current().phase());
    }
}
