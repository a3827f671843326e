package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A board on a host, and the attempts that it runs and holds. */
final class Slot {
    /** How long jobs go on counting on a board that cannot take work: enough for an agent to restart. */
    static final Duration GRACE = Duration.ofSeconds(60);

    private final Host host;
    private final List<Attempt> queue = new ArrayList<>(2);
    private BoardStatus status;
    private Instant lastUsable = Instant.EPOCH;
    private final StepTurn turn = new StepTurn();

    Slot(Host host, BoardStatus status) {
        this.host = host;
        this.status = status;
    }

    Host host() {
        return host;
    }

    Board board() {
        return status.board();
    }

    String id() {
        return status.board().id();
    }

    BoardStatus status() {
        return status;
    }

    Instant lastUsable() {
        return lastUsable;
    }

    void report(BoardStatus next) {
        status = next;
        if (next.health() == BoardStatus.Health.QUARANTINED) {
            lastUsable = Instant.EPOCH;
        }
    }

    /** Notes that its host takes work. */
    void offered(Instant now) {
        if (isSoundOrMending()) {
            lastUsable = now;
        }
    }

    private boolean isSoundOrMending() {
        return status.health() == BoardStatus.Health.READY || status.health() == BoardStatus.Health.RECOVERING;
    }

    boolean canBeCountedOn(Instant now) {
        return lastUsable.plus(GRACE).isAfter(now);
    }

    boolean takesWork() {
        return host.takesWork() && status.health() == BoardStatus.Health.READY;
    }

    /** Whether it takes work now, or will after a reset or a reconnection. */
    boolean expectsWork() {
        return host.holdsLease() && host.status().unavailable() == null && isSoundOrMending();
    }

    List<Attempt> queue() {
        return queue;
    }

    /** The number of attempts that it runs or holds. */
    int load() {
        int load = 0;
        for (Attempt attempt : queue) {
            load += attempt.occupies() ? 1 : 0;
        }
        return load;
    }

    Optional<Attempt> current() {
        return queue.stream().filter(Attempt::occupies).findFirst();
    }

    /** The job that keeps its test process on this board for now. To be called in each round. */
    Optional<JobId> keptFor(Instant now) {
        return current().flatMap(attempt -> turn.holder(attempt, now));
    }

    boolean isNext(Attempt attempt) {
        return current().filter(attempt::equals).isPresent();
    }
}
