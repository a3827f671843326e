package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import dev.ttfleet.coordinator.store.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job as the scheduler knows it: its planner, the boards that it may use, and what it has out. */
public final class Demand {
    private final JobId job;
    private final String user;
    private final BoardFilter filter;
    private final Planner planner;
    private final int priority;
    private final Map<String, Attempt> underWay = new LinkedHashMap<>();
    private final Map<Tree, String> treeKeys = new HashMap<>();
    private final Setbacks setbacks = new Setbacks();
    private final BuildHistory builds = new BuildHistory();
    private final Suspicions suspicions = new Suspicions();
    private final BoardWait boardWait = new BoardWait();
    private Set<String> chosen = Set.of();
    private List<String> treesNeeded = List.of();
    private Instant lastServed = Instant.EPOCH;
    private Instant shallowUntil = Instant.EPOCH;
    private boolean outranked;
    private int boardCount;

    public Demand(JobId job, String user, BoardFilter filter, Planner planner, int priority) {
        this.job = job;
        this.user = user;
        this.filter = filter;
        this.planner = planner;
        this.priority = priority;
    }

    public JobId job() {
        return job;
    }

    public Planner planner() {
        return planner;
    }

    public Setbacks setbacks() {
        return setbacks;
    }

    public Suspicions suspicions() {
        return suspicions;
    }

    /** What a unit that is about to go to these boards has against it. */
    public Assignment.@Nullable Suspect suspect(Unit unit, String treeKey, List<String> boards) {
        if (suspicions.isConfirmed(unit, treeKey)) {
            return Assignment.Suspect.CONFIRMED;
        }
        // Only another board can show that the board is at fault, and not the test.
        if (boardCount == 1 || suspicions.failsElsewhere(treeKey, boards)) {
            return Assignment.Suspect.TEST;
        }
        return setbacks.faultedElsewhere(unit.key(), boards) ? Assignment.Suspect.UNIT : null;
    }

    /** A unit's result as it counts. */
    public Result attribute(Attempt unit, Result result) {
        // After a restart, a result may come before the job's boards are known.
        return suspicions.finished(unit, result, boardCount == 0 ? Integer.MAX_VALUE : boardCount);
    }

    public BuildHistory builds() {
        return builds;
    }

    /** The open attempt of each unit that has one, by key. */
    public Map<String, Attempt> underWay() {
        return underWay;
    }

    /** Present once the job is done, or has waited too long for a board. */
    Optional<Conclusion> conclusion(Situation situation, Instant now) {
        return planner.conclusion(situation).or(() -> boardWait.conclusion(planner, underWay.isEmpty(), now));
    }

    String user() {
        return user;
    }

    int priority() {
        return priority;
    }

    /** When one of its units was last given a board. */
    Instant lastServed() {
        return lastServed;
    }

    void served(Instant now) {
        lastServed = now;
    }

    /** Whether a job of a higher priority had boards in the last round. */
    boolean outranked() {
        return outranked;
    }

    void outranked(boolean is) {
        outranked = is;
    }

    /** Until when its planner is read no further than usual, as that was of no use to an idle board. */
    Instant shallowUntil() {
        return shallowUntil;
    }

    void stayShallowUntil(Instant time) {
        shallowUntil = time;
    }

    BoardFilter filter() {
        return filter;
    }

    String keyOf(Tree tree) {
        return treeKeys.computeIfAbsent(tree, Tree::key);
    }

    /** The keys of the trees that it needed when its planner was last asked. */
    List<String> treesNeeded() {
        return treesNeeded;
    }

    void needTrees(List<String> keys) {
        treesNeeded = keys;
    }

    boolean matches(Slot slot) {
        return filter.matches(slot.board(), slot.host().status().labels());
    }

    /**
     * The gangs of boards that it may use, by their first. Under a {@code max} it stays with those that it has used, so
     * that their baselines and builds go on serving.
     */
    Map<Slot, List<Slot>> choose(List<Slot> usable) {
        Map<Slot, List<Slot>> gangs =
                Gangs.of(usable.stream().filter(this::matches).toList(), filter.count());
        Integer max = filter.max();
        if (max == null) {
            boardCount = gangs.size();
            return gangs;
        }
        Set<String> used = new HashSet<>(chosen);
        underWay.values().forEach(attempt -> used.addAll(attempt.assignment().boards()));
        List<List<Slot>> ranked = new ArrayList<>(gangs.values());
        ranked.sort(Comparator.comparing(
                        (List<Slot> gang) -> !used.contains(gang.get(0).id()))
                .thenComparing(gang -> !gang.get(0).takesWork())
                .thenComparing(gang -> gang.get(0).load()));
        chosen = new HashSet<>();
        int left = max;
        for (List<Slot> gang : ranked) {
            if (gang.size() <= left) {
                left -= gang.size();
                chosen.add(gang.get(0).id());
            }
        }
        gangs.keySet().removeIf(first -> !chosen.contains(first.id()));
        boardCount = gangs.size();
        return gangs;
    }

    /** The boards and CPU seats that its units run on or are held for. */
    int share() {
        return underWay.values().stream()
                .mapToInt(attempt -> attempt.slots().size())
                .sum();
    }
}
