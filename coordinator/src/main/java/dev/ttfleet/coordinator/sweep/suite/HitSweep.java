package dev.ttfleet.coordinator.sweep.suite;

import com.google.common.collect.Iterators;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.coordinator.job.Lookup;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Finding;
import dev.ttfleet.coordinator.sweep.model.Hit;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.report.SweepReport;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ordinary sweep of one site of one test, on the board where it failed. It confirms the hit, tries plain NOPs, and seeks cures. */
public final class HitSweep {
    /** Makes that sweep's planner, whose report is a {@link SweepReport}. */
    public interface Planners {
        Planner confirming(SweepPlan plan, Hit hit);
    }

    final SuiteTest test;
    private final String prefix;
    private final Hit hit;
    private @Nullable Planner planner;
    private @Nullable SweepSnapshot ended;
    private boolean concluded;

    /** Every further count that hangs would cost a reset, and every compiled one a process, so those have only the hit's. */
    HitSweep(SweepPlan suite, String prefix, SuiteTest test, Hit hit, boolean live, Planners planners) {
        this.prefix = prefix;
        this.test = test;
        this.hit = hit;
        List<Integer> counts = live && hit.symptom() != Symptom.HANG
                ? suite.counts()
                : List.of(hit.delay().count());
        planner = planners.confirming(
                suite.ofTest(
                        test.trial().withRuns(1),
                        Suspect.groupOf(test).liveHooks(),
                        counts,
                        live ? Delays.LIVE : Delays.COMPILED),
                hit);
    }

    /** The hit's board, or another if that has dropped out. */
    Optional<Board> board(Situation fleet) {
        return fleet.boards().stream()
                .filter(it -> it.arch().equals(hit.arch()))
                .min(Comparator.comparing(it -> !it.id().equals(hit.board())));
    }

    private record OneBoard(List<Board> boards, Set<String> underWay, Situation fleet) implements Situation {
        @Override
        public int buildSlots() {
            return fleet.buildSlots();
        }

        @Override
        public Set<String> hostsWith(Tree tree) {
            return fleet.hostsWith(tree);
        }
    }

    private Situation situation(Situation fleet) {
        return new OneBoard(
                board(fleet).stream().toList(),
                fleet.underWay().stream()
                        .filter(it -> it.startsWith(prefix))
                        .map(it -> it.substring(prefix.length()))
                        .collect(Collectors.toSet()),
                fleet);
    }

    Iterator<Work> work(Situation fleet) {
        return Iterators.transform(
                Objects.requireNonNull(planner).wanted(situation(fleet)), it -> Work.of(prefix, hit.arch(), it));
    }

    void observe(Observation observation) {
        test.spent(
                observation.result(),
                observation.key().contains("baseline")
                        ? 0
                        : observation.result().runs().size());
        Objects.requireNonNull(planner).observe(Work.unprefixed(prefix, observation));
    }

    /** Call in every round. */
    void note(Situation fleet) {
        concluded |=
                Objects.requireNonNull(planner).conclusion(situation(fleet)).isPresent();
    }

    /** Its end depends on the fleet, so it comes as a lookup, which the journal keeps. */
    Stream<Lookup> lookups() {
        return concluded ? Stream.of(new Lookup(prefix + "end", sources -> true)) : Stream.empty();
    }

    /** Its findings' lines so far. */
    List<String> headlines() {
        return planner == null
                ? finding().map(it -> it.line(false)).stream().toList()
                : planner.progress().findings().stream().limit(1).toList();
    }

    void end() {
        ended = snapshot();
        planner = null;
    }

    SweepSnapshot snapshot() {
        return ended != null
                ? ended
                : ((SweepReport) Objects.requireNonNull(planner).report()).sweep();
    }

    /** Of several kinds of failure at the site, the hit's own. */
    Optional<Finding> finding() {
        return snapshot().findings().stream()
                .filter(it -> it.kind() != Symptom.MASKING)
                .min(Comparator.comparing(it -> it.kind() != hit.symptom()));
    }
}
