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
import dev.ttfleet.coordinator.bisect.search.Outlook;
import dev.ttfleet.coordinator.bisect.search.Search;
import dev.ttfleet.coordinator.bisect.search.Want;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches one range, as a {@link Planner} would. It is told how to make a tree of a commit, so the range may as well
 * lie in a dependency of what is built.
 *
 * <p>A unit's key is its commit, a dot, and a number that counts that commit's probes. Where only one board may run
 * it, a dot and that board's id follow.
 */
public final class Level implements Probing {
    /** A probe that has been offered and not yet read. Only a hint: what is known follows from the results alone. */
    private record Open(Want want, Unit unit) {}

    /** All that the choice of probes depends on, besides the open ones. */
    private record Circumstances(int results, List<Board> boards, int buildSlots, List<Boolean> built) {}

    private final History history;
    private final Rules rules;
    private final Function<Checkout, Tree> treeOf;
    private final Trial trial;
    private final Needs needs;
    private final Search search;
    private final Judge judge;
    private final Pace pace = new Pace();
    private final List<Probe> probes = new ArrayList<>();
    private final Set<String> observed = new HashSet<>();
    private final Set<String> failedBuilds = new HashSet<>();
    private final Map<Integer, Tree> trees = new HashMap<>();
    private List<Open> open = new ArrayList<>();
    private @Nullable Circumstances planned;
    private Outlook outlook;
    private int runs;

    public Level(Range range, Rules rules, Function<Checkout, Tree> treeOf, Trial trial, Needs needs) {
        this.history = new History(range);
        this.rules = rules;
        this.treeOf = treeOf;
        this.trial = trial;
        this.needs = needs;
        this.search = rules.search(history.graph(), history.skipped());
        this.judge = new Judge(rules);
        this.outlook = search.outlook();
    }

    @Override
    public void observe(Observation observation) {
        String key = observation.key();
        int node = nodeOf(key);
        observed.add(key);
        open.removeIf(probe -> probe.unit().key().equals(key));
        Judge.Ruling ruling = judge.rule(node, observation);
        boardOf(key).ifPresentOrElse(board -> search.add(ruling.reading(), board), () -> search.add(ruling.reading()));
        outlook = search.outlook();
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
                outlook.suspects().size());
        probes.add(probe);
        pace.add(probe);
        runs += Math.max(probe.runs(), ruling.reading().runs());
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

    @Override
    public List<Unit> wanted(Situation situation) {
        if (answer().isPresent()) {
            return List.of();
        }
        if (planned == null) {
            situation.underWay().stream()
                    .filter(key -> !observed.contains(key))
                    .sorted()
                    .forEach(key -> open.add(offer(
                            key, new Want(nodeOf(key), boardOf(key).stream().toList()))));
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
        List<Want> wants = search.next(open.stream().map(Open::want).toList(), capacity);

        var taken = new HashSet<>(situation.underWay());
        open.forEach(probe -> taken.add(probe.unit().key()));
        var next = new ArrayList<Open>();
        for (Want want : wants.subList(0, Math.min(wants.size(), affordableProbes()))) {
            Optional<Open> kept =
                    open.stream().filter(probe -> probe.want().equals(want)).findFirst();
            kept.ifPresent(open::remove);
            next.add(kept.orElseGet(() -> offer(freshKey(want, taken), want)));
        }
        open = next;
    }

    private int affordableProbes() {
        Integer budget = rules.maxRuns();
        return budget == null ? Integer.MAX_VALUE : Math.max(0, -Math.floorDiv(runs - budget, trial.runs()));
    }

    private String freshKey(Want want, Set<String> taken) {
        String board = want.boards().size() == 1 ? "." + want.boards().get(0) : "";
        for (int number = 1; ; number++) {
            String key = history.id(want.node()) + "." + number + board;
            if (!observed.contains(key) && taken.add(key)) {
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

    private static Optional<String> boardOf(String key) {
        return Stream.of(key.split("\\.", 3)).skip(2).findFirst();
    }

    private Tree tree(int node) {
        return trees.computeIfAbsent(
                node, unused -> treeOf.apply(history.range().bad().at(history.id(node))));
    }

    @Override
    public boolean stillWants(String key) {
        return answer().isEmpty() && search.matters(nodeOf(key));
    }

    @Override
    public List<Tree> treesToKeep() {
        return search.worthKeeping().stream().map(this::tree).toList();
    }

    public Optional<Answer> answer() {
        return search.answer()
                .or(() -> affordableProbes() > 0
                        ? Optional.empty()
                        : Optional.of(new Answer(Answer.Reason.BUDGET_SPENT, outlook.suspects(), null)));
    }

    public Findings findings() {
        return new Findings(history, rules, List.copyOf(probes), outlook, answer().orElse(null));
    }
}
