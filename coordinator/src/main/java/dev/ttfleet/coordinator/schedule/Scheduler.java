package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.Conclusion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One round of decisions. Idle boards are served first, then builds are started, and then each busy board is given its
 * next unit to hold, so that it never waits on the network.
 */
public final class Scheduler {
    private Scheduler() {}

    /**
     * Runs a round.
     *
     * @param active the jobs that are neither paused nor ended, oldest first
     */
    public static void round(Fleet fleet, List<Demand> active, Decisions decisions, Instant now) {
        // A fleet has more CPU seats than boards, and mostly no job for them.
        boolean withCpus = active.stream().anyMatch(demand -> demand.filter().count() == BoardFilter.NO_BOARD);
        List<Slot> usable = new ArrayList<>();
        for (Slot slot : fleet.slots()) {
            if (fleet.isSetAside(slot)) {
                slot.queue().forEach(attempt -> attempt.withdraw(Stop.Urgency.IF_WAITING));
            } else if ((withCpus || slot.board().kind() != Board.Kind.CPU) && slot.canBeCountedOn(now)) {
                usable.add(slot);
            }
        }
        List<Backlog> jobs = new ArrayList<>();
        var repairs = new Repairs(fleet, decisions::newestPatch, now);
        for (Demand demand : active) {
            ask(new Backlog(demand, fleet, usable, now), repairs, decisions, now)
                    .ifPresent(jobs::add);
        }
        var stock = new TreeHosts(fleet);
        var units = new UnitPlacement(jobs, usable, stock, decisions, now);
        units.fill(0);
        new BuildPlacement(fleet, stock, decisions, units::wantsQuiet).place(jobs, now);
        units.fill(1);
        units.recallForIdleBoards();
        Recalls.forFairShare(jobs, units);
        int top = active.stream()
                .filter(demand -> demand.share() > 0)
                .mapToInt(Demand::priority)
                .max()
                .orElse(Integer.MIN_VALUE);
        active.forEach(demand -> demand.outranked(demand.priority() < top));
        jobs.forEach(Backlog::noteLack);
        keepNeededTrees(fleet, jobs);
    }

    /** Empty if the job is over. */
    private static Optional<Backlog> ask(Backlog job, Repairs repairs, Decisions decisions, Instant now) {
        Optional<Conclusion> conclusion;
        try {
            conclusion = job.demand().conclusion(job, now);
            if (conclusion.isEmpty()) {
                job.fill();
                repairs.admit(job);
            }
        } catch (RuntimeException e) {
            decisions.broke(job.demand(), e);
            return Optional.empty();
        }
        if (conclusion.isPresent()) {
            decisions.conclude(job.demand(), conclusion.get());
            return Optional.empty();
        }
        if (!job.hopeless().isEmpty()) {
            // The planner is about to learn something, so what else it wanted is stale. Another round follows.
            job.waiting().clear();
            job.hopeless().forEach(observation -> decisions.settle(job.demand(), observation));
        }
        return Optional.of(job);
    }

    private static void keepNeededTrees(Fleet fleet, List<Backlog> jobs) {
        Set<String> needed = new HashSet<>();
        jobs.forEach(job -> needed.addAll(job.demand().treesNeeded()));
        for (Host host : fleet.hosts()) {
            host.builds()
                    .filter(build -> !needed.contains(build.treeKey()))
                    .forEach(build -> build.withdraw(Stop.Urgency.SOON));
            host.keep(
                    Stream.concat(host.status().trees().stream(), host.builds().map(Attempt::treeKey))
                            .filter(needed::contains)
                            .distinct()
                            .sorted()
                            .toList());
        }
    }
}
