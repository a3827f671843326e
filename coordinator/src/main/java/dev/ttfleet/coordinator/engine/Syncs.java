package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.schedule.Attempt;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import dev.ttfleet.coordinator.store.FleetTable;
import dev.ttfleet.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator's side of the agents' one call: takes each host's state, and lets the leases of silent ones run out. */
final class Syncs {
    private static final Logger LOG = LoggerFactory.getLogger(Syncs.class);

    /** How long a reply that started an attempt might still be on its way. */
    private static final Duration LATEST_REPLY = Duration.ofMinutes(1);

    /** How long a guest that vanished may still come back with its results. */
    private static final Duration LATEST_RETURN = Duration.ofHours(1);

    private final Store store;
    private final Fleet fleet;
    private final Attempts attempts;
    private final Operators operators;
    private final HostReads reads;
    private final Runnable changed;
    private final List<Watcher> watchers;
    private final Map<String, Caller> callers = new HashMap<>();
    private final Replies replies;

    /** The agent that speaks for a host, and the latest of its requests. */
    private record Caller(String agent, long incarnation, long sequence) {}

    Syncs(
            Store store,
            Fleet fleet,
            Attempts attempts,
            Operators operators,
            HostReads reads,
            Runnable changed,
            List<Watcher> watchers) {
        this.store = store;
        this.fleet = fleet;
        this.attempts = attempts;
        this.operators = operators;
        this.reads = reads;
        this.changed = changed;
        this.watchers = watchers;
        this.replies = new Replies(fleet, attempts, operators, reads, changed);
    }

    Replies replies() {
        return replies;
    }

    void load(Instant now) {
        for (FleetTable.Known known : store.fleet().hosts()) {
            fleet.host(known.name())
                    .report(
                            known.status(),
                            known.present() ? Host.Presence.EXPECTED : Host.Presence.GONE,
                            known.present() ? now : Instant.EPOCH);
            fleet.host(known.name()).silentSince(known.heard());
            callers.put(known.name(), new Caller(known.agent(), known.incarnation(), -1));
        }
        store.fleet().wear().forEach(counted -> fleet.count(counted.board(), counted.agent(), counted.wear()));
    }

    void take(SyncRequest request, Consumer<SyncReply> reply, Instant now) {
        boolean leaves = Duration.ZERO.equals(request.timeLeft())
                && request.results().isEmpty()
                && request.queued().isEmpty();
        if (leaves && !callers.containsKey(request.host())) {
            reply.accept(SyncReply.empty(request));
            return;
        }
        Host host = fleet.host(request.host());
        Caller known = callers.get(host.name());
        boolean sameAgent = known != null && known.agent().equals(request.agent());
        if (known != null && !sameAgent && host.holdsLease()) {
            reply.accept(SyncReply.refusing(
                    request,
                    "another agent is using the name " + host.name()
                            + "; give this one its own --name, or stop the other and wait " + Host.LEASE.toSeconds()
                            + " s"));
            return;
        }
        boolean sameRun = known != null && sameAgent && request.incarnation() == known.incarnation();
        if (known != null
                && (sameRun
                        ? request.sequence() <= known.sequence()
                        : sameAgent && request.incarnation() < known.incarnation() && host.holdsLease())) {
            reply.accept(replies.nothingNew(request, host));
            return;
        }
        callers.put(host.name(), new Caller(request.agent(), request.incarnation(), request.sequence()));
        takeStatus(host, request.status(), sameRun, now);
        host.note(
                request.readings(), request.results().size() + request.queued().size());
        host.stays(request.timeLeft(), now);
        for (BoardReading reading : request.readings()) {
            if (fleet.count(reading.board(), request.agent(), reading.wear())) {
                store.fleet().save(new FleetTable.Counted(reading.board(), request.agent(), reading.wear()));
            }
        }
        if (!request.results().isEmpty()) {
            request.results().forEach(finished -> attempts.finish(host, finished, now));
            changed.run();
        }
        takeAttempts(host, request, sameRun, now);
        operators.taken(request.ordersTaken());
        request.answers().forEach(answer -> reads.answered(host, answer));
        replies.hold(host, request, reply, now);
        if (leaves) {
            host.changed();
            remove(host, now);
        }
    }

    /** Forgets a guest. Its boards' history stays. */
    private void remove(Host host, Instant now) {
        LOG.info("Host {} has left", host.name());
        for (Attempt attempt : List.copyOf(host.attempts())) {
            if (attempt.open()) {
                attempts.writeOff(attempt, Outcome.RETURNED, "host " + host.name() + " left", now);
            }
            attempts.forget(attempt);
        }
        fleet.remove(host);
        callers.remove(host.name());
        store.fleet().removeHost(host.name());
        changed.run();
    }

    private void takeStatus(Host host, HostStatus status, boolean sameRun, Instant now) {
        boolean back = !sameRun || host.presence() != Host.Presence.ONLINE;
        boolean different = back || !status.equals(host.status());
        HostStatus before = host.status();
        host.report(status, Host.Presence.ONLINE, now);
        host.silentSince(null);
        if (back) {
            LOG.info(
                    "Host {} is connected, with {}",
                    host.name(),
                    Nouns.count(status.boards().size(), "board"));
            host.changed();
        }
        if (different) {
            List<String> known = before.quarantined();
            for (String board : status.quarantined()) {
                if (!known.contains(board)) {
                    watchers.forEach(it -> it.quarantined(operators.board(board)));
                }
            }
            save(host);
            changed.run();
        }
    }

    private void takeAttempts(Host host, SyncRequest request, boolean sameRun, Instant now) {
        Map<String, Boolean> running = new HashMap<>();
        request.attempts().forEach(holding -> running.put(holding.attempt(), holding.running()));
        request.queued().forEach(id -> running.put(id, true));
        if (!sameRun) {
            List<Attempt> gone = host.attempts().stream()
                    .filter(attempt -> !running.containsKey(attempt.assignment().attempt()))
                    .toList();
            attempts.lose(
                    gone.stream().filter(Attempt::open).toList(), "the agent on " + host.name() + " restarted", now);
            gone.forEach(attempts::forget);
        }
        for (Attempt attempt : List.copyOf(host.attempts())) {
            Boolean isRunning = running.get(attempt.assignment().attempt());
            boolean wasListed = attempt.listed();
            attempt.reported(isRunning != null, Boolean.TRUE.equals(isRunning));
            if (!attempt.open() && attempt.listed() && !wasListed) {
                attempts.reclaim(attempt, Boolean.TRUE.equals(isRunning));
                changed.run();
            } else if (!attempt.listed() && attempt.writtenOffBefore(now.minus(LATEST_REPLY))) {
                attempts.forget(attempt);
            }
        }
    }

    /** Lets leases run out. */
    void age(Instant now) {
        for (Host host : List.copyOf(fleet.hosts())) {
            boolean wasHeard = host.presence() == Host.Presence.ONLINE;
            if (host.age(now)) {
                if (wasHeard) {
                    host.silentSince(fleet.onWall(host.lastHeard()));
                }
                if (host.presence() == Host.Presence.SILENT) {
                    LOG.warn(
                            "Host {} has been silent for {} s; its units are free to run elsewhere",
                            host.name(),
                            Host.LEASE.toSeconds());
                }
                save(host);
                changed.run();
            }
            if (!host.holdsLease() && host.attempts().stream().anyMatch(Attempt::occupies)) {
                attempts.lose(
                        host.attempts().stream().filter(Attempt::open).toList(),
                        "host " + host.name() + " fell silent",
                        now);
                host.attempts().forEach(attempt -> attempt.reported(false, false));
                changed.run();
            }
            if (host.hasLeft()
                    && (host.attempts().isEmpty()
                            || host.lastHeard().plus(LATEST_RETURN).isBefore(now))) {
                remove(host, now);
            }
        }
    }

    private void save(Host host) {
        Caller caller = callers.get(host.name());
        if (caller != null) {
            store.fleet()
                    .save(new FleetTable.Known(
                            host.name(),
                            caller.agent(),
                            caller.incarnation(),
                            host.presence() != Host.Presence.GONE,
                            host.status(),
                            host.silentSince()));
        }
    }
}
