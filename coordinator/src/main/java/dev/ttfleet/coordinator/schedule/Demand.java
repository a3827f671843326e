package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.EndedBuild;
import dev.ttfleet.coordinator.job.Fault;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.job.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One job as the scheduler knows it: its planner, the boards that it may use, and its open attempts. The engine reports
 * each event to an {@code on} method, which applies the retry policy. {@code hasResult} tests a unit's key.
 */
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
    private final WorkTimes times = new WorkTimes();
    private final BoardWait boardWait = new BoardWait();
    private Set<String> chosen = Set.of();
    private List<String> treesNeeded = List.of();
    private Instant lastServed = Instant.EPOCH;
    private Instant shallowUntil = Instant.EPOCH;
    private @Nullable Instant began;
    private boolean outranked;
    private boolean lacksBoards;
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

    /** Takes what was stored of the job before the coordinator restarted. */
    public void onRestart(List<Fault> faults, List<EndedBuild> judged, Set<String> hostsWithResults, Instant now) {
        faults.forEach(fault -> setbacks.add(fault, now));
        judged.forEach(builds::recall);
        for (String host : hostsWithResults) {
            setbacks.workedOn(host);
            suspicions.waive();
        }
    }

    public void onAssigned(Attempt attempt) {
        underWay.put(attempt.unit().key(), attempt);
    }

    /** Returns whether the result counts in the host's record of builds, and so must be stored. */
    public boolean onBuildEnded(Attempt build, Result result) {
        times.add(build, result);
        boolean counts = !isExcused(build, result);
        if (counts) {
            builds.finished(build, result);
        }
        return counts;
    }

    /** Returns what to tell the planner; empty if the unit is to be tried again. */
    public Optional<Observation> onResult(Attempt attempt, Result result, Predicate<String> hasResult, Instant now) {
        String key = attempt.unit().key();
        times.add(attempt, result);
        underWay.remove(key, attempt);
        setbacks.pardon(key, attempt.id());
        if (result.outcome().settles()) {
            setbacks.workedOn(attempt.host().name());
            Board board =
                    attempt.slots().isEmpty() ? null : attempt.slots().get(0).board();
            return Optional.of(new Observation(key, attempt.id().toString(), board, result, builds.used(attempt)));
        }
        if (!isExcused(attempt, result)) {
            blame(attempt, result, hasResult, now);
        }
        return Optional.empty();
    }

    /** A unit's attempt was written off, so the unit is free to run elsewhere. */
    public void onLost(Attempt attempt, Result result, Predicate<String> hasResult, Instant now) {
        if (underWay.remove(attempt.unit().key(), attempt)) {
            blame(attempt, result, hasResult, now);
        }
    }

    /** A host has come back with an attempt that was written off. Returns whether the attempt may go on. */
    public boolean onReclaimed(Attempt attempt, Predicate<String> hasResult) {
        if (attempt.isBuild()) {
            builds.pardon(attempt);
            return true;
        }
        String key = attempt.unit().key();
        setbacks.pardon(key, attempt.id());
        return !hasResult.test(key) && underWay.putIfAbsent(key, attempt) == null;
    }

    /** A unit has its result, so any other attempt at it is withdrawn. */
    public void onSettled(String key) {
        setbacks.settled(key);
        Optional.ofNullable(underWay.remove(key)).ifPresent(twin -> twin.withdraw(Stop.Urgency.SOON));
    }

    /** A host with a full disk, or one that is stopping, has said why it fails; that is not held against the work. */
    private static boolean isExcused(Attempt attempt, Result result) {
        return result.outcome() == Outcome.HOST_FAULT && attempt.host().status().unavailable() != null;
    }

    private void blame(Attempt attempt, Result result, Predicate<String> hasResult, Instant now) {
        String key = attempt.unit().key();
        if (result.outcome() != Outcome.RETURNED && !hasResult.test(key)) {
            String reason = Objects.requireNonNullElse(result.reason(), Json.word(result.outcome()));
            List<String> boards = attempt.assignment().boards();
            setbacks.add(new Fault(key, attempt.host().name(), boards, result.outcome(), reason, attempt.id()), now);
        }
    }

    /** Why a unit that is about to go to these boards would be to blame if it found them wedged. */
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

    /** Returns the result, with a board fault turned into the test's own failure if {@link Suspicions} says so. */
    public Result attribute(Attempt attempt, Result result) {
        // After a restart, a result may come before the job's boards are known.
        int boards = boardCount == 0 ? Integer.MAX_VALUE : boardCount;
        return attempt.isBuild() ? result : suspicions.finished(attempt, result, boards);
    }

    Setbacks setbacks() {
        return setbacks;
    }

    WorkTimes times() {
        return times;
    }

    /** Whether, in the last round, it had no board, or had work left over and none was idle. */
    public boolean lacksBoards() {
        return lacksBoards;
    }

    void lacksBoards(boolean does) {
        lacksBoards = does;
    }

    Suspicions suspicions() {
        return suspicions;
    }

    BuildHistory builds() {
        return builds;
    }

    /** The open attempt of each unit that has one, by key. */
    Map<String, Attempt> underWay() {
        return Collections.unmodifiableMap(underWay);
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
        began = began == null ? now : began;
    }

    /** Takes the time at which it was first served, before the coordinator restarted. */
    public void beganAt(Instant time) {
        began = time;
    }

    Duration elapsed(Instant now) {
        return began == null ? Duration.ZERO : Duration.between(began, now);
    }

    /** Whether a job of a higher priority had boards in the last round. */
    boolean outranked() {
        return outranked;
    }

    void outranked(boolean is) {
        outranked = is;
    }

    /** Until this time {@link Backlog} reads only its usual window, because reading deeper found no idle board a unit. */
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
     * The gangs that it may use, by first board. Under a {@code max} it stays with those that it has used, so
     * that their baselines and builds go on serving.
     */
    Map<Slot, List<Slot>> choose(List<Slot> usable, Instant now) {
        Map<Slot, List<Slot>> gangs = Gangs.of(
                usable.stream()
                        .filter(slot -> matches(slot) && (slot.load() > 0 || times.fitsUnit(slot, now)))
                        .toList(),
                filter.count());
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
