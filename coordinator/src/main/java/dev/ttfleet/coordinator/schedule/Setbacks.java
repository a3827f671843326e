package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.Fault;
import dev.ttfleet.coordinator.job.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What has gone wrong for one job through no fault of its test, and so where its units go next and when to give up. */
final class Setbacks {
    /** A unit that was running when this many agents died may be what kills them. */
    static final int MAX_LOST = 3;

    static final int MAX_BOARD_FAULTS = 8;
    /** After this many hosts failed a unit, only one that has run the job's other units is still tried. */
    private static final int MAX_UNPROVEN_HOSTS = 3;

    private static final int FAULTS_BEFORE_REST = 3;
    private static final Duration REST = Duration.ofMinutes(1);

    private final Map<String, List<Fault>> byUnit = new HashMap<>();
    private final Map<String, Streak> streaks = new HashMap<>();
    private final Set<String> provenHosts = new HashSet<>();

    private record Streak(int faults, Instant last) {}

    void add(Fault fault, Instant now) {
        pardon(fault.unit(), fault.id());
        byUnit.computeIfAbsent(fault.unit(), key -> new ArrayList<>()).add(fault);
        if (fault.outcome() == Outcome.HOST_FAULT) {
            streaks.merge(fault.host(), new Streak(1, now), (old, one) -> new Streak(old.faults() + 1, now));
        }
    }

    /** Takes back the loss of an attempt whose host turned out to be alive. */
    void pardon(String unit, AttemptId attempt) {
        List<Fault> faults = byUnit.get(unit);
        if (faults != null && faults.removeIf(fault -> fault.id().equals(attempt)) && faults.isEmpty()) {
            byUnit.remove(unit);
        }
    }

    void settled(String unit) {
        byUnit.remove(unit);
    }

    void workedOn(String host) {
        provenHosts.add(host);
        streaks.remove(host);
    }

    /** Whether a host has failed the job's units so often of late that others should get them. */
    boolean isResting(Host host, Instant now) {
        Streak streak = streaks.get(host.name());
        return streak != null
                && streak.faults() >= FAULTS_BEFORE_REST
                && streak.last().plus(REST).isAfter(now);
    }

    /** Units that were lost with an agent run on separate hosts, so that one that kills agents is singled out. */
    boolean wasLost(String unit) {
        return byUnit.containsKey(unit) && count(unit, Outcome.LOST) > 0;
    }

    boolean faultedElsewhere(String unit, List<String> boards) {
        return byUnit.getOrDefault(unit, List.of()).stream()
                .anyMatch(fault ->
                        fault.outcome() == Outcome.BOARD_FAULT && Collections.disjoint(fault.boards(), boards));
    }

    /** Of the boards that a unit could use, those to try next; none if it is time to give up. */
    Choice narrow(String unit, Choice slots) {
        List<Fault> faults = byUnit.get(unit);
        if (faults == null) {
            return slots;
        }
        if (count(unit, Outcome.LOST) >= MAX_LOST || count(unit, Outcome.BOARD_FAULT) >= MAX_BOARD_FAULTS) {
            return Choice.NONE;
        }
        Set<String> failedHosts = new HashSet<>();
        Set<String> failedBoards = new HashSet<>();
        for (Fault fault : faults) {
            if (fault.outcome() == Outcome.HOST_FAULT) {
                failedHosts.add(fault.host());
            } else if (fault.outcome() == Outcome.BOARD_FAULT) {
                failedBoards.addAll(fault.boards());
            }
        }
        // The third try is on a board that has been reset since, to tell a faulty test from faulty boards.
        boolean again = count(unit, Outcome.BOARD_FAULT) == 2;
        return slots.where(slot -> !failedHosts.contains(slot.host().name()))
                .where(slot -> failedHosts.size() < MAX_UNPROVEN_HOSTS
                        || provenHosts.contains(slot.host().name()))
                .prefer(slot -> failedBoards.contains(slot.id()) == again);
    }

    /** What to tell the planner of a unit for which {@link #narrow} left nothing. */
    Observation giveUp(String unit, @Nullable Timings preparation, Instant now) {
        List<Fault> faults = Objects.requireNonNull(byUnit.get(unit));
        Fault last = faults.get(faults.size() - 1);
        String hosts = faults.stream().map(Fault::host).distinct().collect(Collectors.joining(", "));
        String reason = count(unit, Outcome.LOST) >= MAX_LOST
                ? "an agent died or fell silent each of the " + MAX_LOST + " times that it ran (on " + hosts + ")"
                : last.reason() + " (tried on " + hosts + ")";
        return new Observation(
                unit, last.id().toString(), null, Result.without(Outcome.UNTESTABLE, reason, now), preparation);
    }

    private long count(String unit, Outcome outcome) {
        return byUnit.getOrDefault(unit, List.of()).stream()
                .filter(fault -> fault.outcome() == outcome)
                .count();
    }
}
