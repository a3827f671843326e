package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Belief;
import dev.ttfleet.coordinator.bisect.search.Graph;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import dev.ttfleet.coordinator.job.Observation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a level through its {@link Phase}s. What incremental builds showed is only a guess: clean builds of the culprit and
 * its parents confirm it, and any other end is sought again with clean builds.
 */
final class Phases {
    private record Heard(ProbeKey key, Observation observation) {}

    private final CommitGraph history;
    private final boolean warm;
    private final int runsEach;
    private final List<Heard> heard = new ArrayList<>();
    private final Set<Integer> heardEnds = new HashSet<>();
    private Rules rules;

    /** The last that covered the whole range. */
    private Round search;

    private Round current;
    private Belief belief;
    private @Nullable Answer answer;

    /** {@code warm} says that the job's builds are incremental. */
    Phases(CommitGraph history, Rules rules, boolean warm, int runsEach) {
        this.history = history;
        this.rules = rules;
        this.warm = warm;
        this.runsEach = runsEach;
        // A single commit would only be built twice.
        boolean single = history.graph().size() - history.graph().first() == 1;
        search = Round.ofRange(warm && single ? Phase.CLEAN_SEARCH : Phase.SEARCH, history, rules, runsEach);
        current = search;
        belief = search.belief();
        answer = search.answer().orElse(null);
    }

    /** Returns how it was read. */
    ResultReader.Ruling add(ProbeKey key, Observation observation) {
        var one = new Heard(key, observation);
        heard.add(one);
        int node = history.node(key.commit());
        Rules learned = answer == null
                ? rules.learn(node == Graph.GOOD_END, node == history.graph().badEnd(), observation.result())
                : rules;
        boolean first = isEnd(node) && heardEnds.add(node);
        if (answer == null
                && (!learned.equals(rules)
                        || (first
                                && heard.stream()
                                        .anyMatch(it ->
                                                dependsOnEnds(it.observation().result()))))) {
            rules = learned;
            begin(current == search ? Round.ofRange(search.phase(), history, rules, runsEach) : confirmation());
        } else if (answer == null && counts(key, observation, current.phase())) {
            tell(one);
        }
        if (answer == null && first && observation.result().lacksCommand()) {
            // The commits beside it are likely to lack the command too, and each would be built to show that.
            answer = new Answer(Answer.Reason.END_UNTESTABLE, List.of(node), null);
        }
        advance();
        return rule(key, observation);
    }

    ResultReader.Ruling rule(ProbeKey key, Observation observation) {
        return new ResultReader(rules).rule(history.node(key.commit()), observation);
    }

    /** A build that fails has failed from nothing too, so that holds in every phase. */
    private static boolean counts(ProbeKey key, Observation observation, Phase phase) {
        return key.phase() == phase
                || key.number() == 0
                || (key.board() == null && observation.result().outcome() == Outcome.BUILD_FAILED);
    }

    private void tell(Heard one) {
        Result result = one.observation().result();
        Reading reading = rule(one.key(), one.observation()).reading();
        if (heardEnds.size() < 2 && !isEnd(reading.node()) && dependsOnEnds(result)) {
            reading = new Reading(reading.node(), null, Mark.UNTESTABLE, 0, 0, List.of());
        }
        current.add(reading, one.key().board(), result.runs().size());
    }

    private boolean isEnd(int node) {
        return node == Graph.GOOD_END || node == history.graph().badEnd();
    }

    /** Such a result says nothing until both ends have shown how to read it. */
    private static boolean dependsOnEnds(Result result) {
        return result.failedToImport() || result.runs().stream().anyMatch(Run::masked);
    }

    private void begin(Round round) {
        current = round;
        search = round.phase() == Phase.CONFIRM ? search : round;
        heard.stream()
                .filter(it -> counts(it.key(), it.observation(), round.phase()))
                .forEach(this::tell);
    }

    private Round confirmation() {
        return Round.confirming(
                search.answer().orElseThrow().nodes(),
                hosts(it -> rules.oriented(it.mark()) == Mark.GOOD),
                history,
                rules,
                runsEach);
    }

    private void advance() {
        while (answer == null && current.answer().isPresent()) {
            Answer found = current.answer().orElseThrow();
            if (current.phase() == Phase.CONFIRM
                    && found.reason() == Answer.Reason.FIRST_BAD
                    && current.belief().bad().size() <= 1) {
                answer = search.answer().orElseThrow();
            } else if (current.phase() == Phase.CLEAN_SEARCH
                    || (current.phase() == Phase.SEARCH && (!warm || buildsCannotExplain(found)))) {
                answer = found;
            } else if (current.phase() == Phase.SEARCH
                    && (found.reason() == Answer.Reason.FIRST_BAD || found.reason() == Answer.Reason.HIDDEN)) {
                begin(confirmation());
            } else {
                begin(Round.ofRange(Phase.CLEAN_SEARCH, history, rules, runsEach));
            }
        }
        belief = search.belief();
    }

    /** The budget is spent, or one host's build of a commit was both good and bad. */
    private boolean buildsCannotExplain(Answer found) {
        if (found.reason() != Answer.Reason.CONTRADICTION) {
            return found.reason() == Answer.Reason.BUDGET_SPENT;
        }
        int node = found.nodes().get(0);
        return !Collections.disjoint(
                hosts(it -> it.node() == node && it.mark() == Mark.GOOD),
                hosts(it -> it.node() == node && it.mark() == Mark.BAD));
    }

    private Set<String> hosts(Predicate<Reading> gave) {
        return heard.stream()
                .map(it -> rule(it.key(), it.observation()).reading())
                .filter(gave)
                .flatMap(it -> Stream.ofNullable(it.board()))
                .map(Board::host)
                .collect(Collectors.toSet());
    }

    Round current() {
        return current;
    }

    /** With what the ends have shown. */
    Rules rules() {
        return rules;
    }

    Belief belief() {
        return belief;
    }

    Optional<Answer> answer() {
        return Optional.ofNullable(answer);
    }
}
