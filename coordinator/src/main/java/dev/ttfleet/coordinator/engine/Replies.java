package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Reservation;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.schedule.Attempt;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Holds each host's latest request, and answers it once there is a reason to. */
final class Replies {
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(1);

    /** Within this time of a start, a host that has not listed the attempt most likely has it all the same. */
    private static final Duration USUAL_ROUND_TRIP = Duration.ofSeconds(2);

    private final Fleet fleet;
    private final Attempts attempts;
    private final Operators operators;
    private final HostReads reads;
    private final Runnable changed;
    private final Map<String, Held> held = new LinkedHashMap<>();

    private record Held(Host host, SyncRequest request, Consumer<SyncReply> reply, Instant until) {
        boolean isDue(Instant now) {
            return host.hasNews() || !request.results().isEmpty() || !now.isBefore(until);
        }
    }

    Replies(Fleet fleet, Attempts attempts, Operators operators, HostReads reads, Runnable changed) {
        this.fleet = fleet;
        this.attempts = attempts;
        this.operators = operators;
        this.reads = reads;
        this.changed = changed;
    }

    /** Releases the request that this one overtakes. */
    void hold(Host host, SyncRequest request, Consumer<SyncReply> reply, Instant now) {
        Held overtaken = held.put(host.name(), new Held(host, request, reply, now.plus(LONGEST_HOLD)));
        if (overtaken != null) {
            overtaken.reply().accept(nothingNew(overtaken.request(), host));
        }
    }

    /** Writes off what is withdrawn before its host has it, since starting it only to stop it could cost a reset. */
    void dropUnsent(Instant now) {
        for (Held call : held.values()) {
            if (!call.isDue(now)) {
                continue;
            }
            for (Attempt attempt : call.host().attempts()) {
                if (attempt.open()
                        && !attempt.listed()
                        && attempt.stop() != null
                        && !attempt.sentAfter(now.minus(USUAL_ROUND_TRIP))) {
                    attempts.writeOff(attempt, Outcome.RETURNED, "withdrawn before it started", now);
                    changed.run();
                }
            }
        }
    }

    /** Answers the requests that have waited long enough or have something to hear. Call only after a commit. */
    void answer(Instant now) {
        held.values().removeIf(call -> {
            if (!call.isDue(now)) {
                return false;
            }
            call.host().told();
            call.reply().accept(replyTo(call.request(), call.host(), now));
            return true;
        });
    }

    private SyncReply replyTo(SyncRequest request, Host host, Instant now) {
        List<Assignment> start = new ArrayList<>();
        List<Stop> stop = new ArrayList<>();
        for (Attempt attempt : host.attempts()) {
            Stop.Urgency urgency = attempt.stop();
            if (urgency != null) {
                stop.add(new Stop(attempt.assignment().attempt(), urgency));
            } else if (attempt.open() && !attempt.listed()) {
                start.add(attempt.assignment());
                attempt.sent(now);
            }
        }
        request.attempts().stream()
                .filter(holding -> host.attempt(holding.attempt()).isEmpty())
                .forEach(holding -> stop.add(new Stop(holding.attempt(), Stop.Urgency.SOON)));
        return new SyncReply(
                request.incarnation(),
                request.sequence(),
                null,
                start,
                stop,
                request.results().stream().map(SyncRequest.Finished::attempt).toList(),
                host.treesToKeep(),
                operators.ordersFor(host),
                reads.readsFor(host),
                reservations());
    }

    /** Promises nothing, so it need not wait for a commit. */
    SyncReply nothingNew(SyncRequest request, Host host) {
        return new SyncReply(
                request.incarnation(),
                request.sequence(),
                null,
                List.of(),
                List.of(),
                List.of(),
                host.treesToKeep(),
                List.of(),
                List.of(),
                reservations());
    }

    /** The whole fleet's, so that a host that has just restarted and shows no boards yet does not end its own. */
    private List<Reservation> reservations() {
        return List.copyOf(fleet.reservations().values());
    }
}
