package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.AttemptId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An assignment that its host may still answer for. Its result removes it, in any state.
 *
 * <pre>
 * ASSIGNED, HELD, RUNNING  to each other       as each request of the host lists it, or does not
 * ASSIGNED, HELD, RUNNING  to WRITTEN_OFF      the host fell silent or restarted, or it was withdrawn unsent
 * WRITTEN_OFF              to STALE            the host lists it after all
 * STALE                    to HELD, RUNNING    at once, if it is a build, or its unit has no other attempt or result
 * STALE                    to WRITTEN_OFF      the host no longer lists it, or fell silent again
 * </pre>
 */
public final class Attempt {
    private enum State {
        ASSIGNED,
        HELD,
        RUNNING,
        WRITTEN_OFF,
        STALE
    }

    private final AttemptId id;
    private final Assignment assignment;
    private final String treeKey;
    private final Host host;
    private final List<Slot> slots;
    private State state = State.ASSIGNED;
    private Instant writtenOff = Instant.MIN;
    private Instant sent = Instant.MIN;
    private Stop.@Nullable Urgency stop;

    Attempt(AttemptId id, Assignment assignment, String treeKey, Host host, List<Slot> slots) {
        this.id = id;
        this.assignment = assignment;
        this.treeKey = treeKey;
        this.host = host;
        this.slots = slots;
    }

    public AttemptId id() {
        return id;
    }

    public Assignment assignment() {
        return assignment;
    }

    public boolean isBuild() {
        return assignment instanceof Assignment.OfBuild;
    }

    /** Throws for a build. */
    public Unit unit() {
        return ((Assignment.OfUnit) assignment).unit();
    }

    public Host host() {
        return host;
    }

    public String treeKey() {
        return treeKey;
    }

    List<Slot> slots() {
        return slots;
    }

    public boolean open() {
        return state != State.WRITTEN_OFF && state != State.STALE;
    }

    /** Whether the host's last request named it. */
    public boolean listed() {
        return state != State.ASSIGNED && state != State.WRITTEN_OFF;
    }

    /** Whether it takes up a place on its board, or a build slot. */
    public boolean occupies() {
        return state != State.WRITTEN_OFF;
    }

    /** Whether it has started, or has nothing ahead of it. */
    public boolean mayBeRunning() {
        return state == State.RUNNING || slots.stream().allMatch(slot -> slot.isNext(this));
    }

    /** Whether its first board has no other attempt to run next. */
    public boolean leftBoardIdle() {
        return !slots.isEmpty() && slots.get(0).load() == 0;
    }

    public void reported(boolean listed, boolean running) {
        State ifOpen = running ? State.RUNNING : listed ? State.HELD : State.ASSIGNED;
        state = open() ? ifOpen : listed ? State.STALE : State.WRITTEN_OFF;
        if (running && stop == Stop.Urgency.IF_WAITING) {
            stop = null;
        }
    }

    public Stop.@Nullable Urgency stop() {
        return stop;
    }

    /** Asks the host to stop it, unless the host has been asked at least as urgently. */
    public void withdraw(Stop.Urgency urgency) {
        boolean tooLate = state == State.RUNNING && urgency == Stop.Urgency.IF_WAITING;
        if (!tooLate && (stop == null || stop.compareTo(urgency) < 0)) {
            stop = urgency;
            host.changed();
        }
    }

    /** Notes that a reply told the host to start it. */
    public void sent(Instant now) {
        sent = now;
    }

    public boolean sentAfter(Instant time) {
        return sent.isAfter(time);
    }

    public void writeOff(Instant now) {
        state = State.WRITTEN_OFF;
        writtenOff = now;
    }

    public void reopen(boolean running) {
        state = running ? State.RUNNING : State.HELD;
    }

    public boolean writtenOffBefore(Instant time) {
        return !open() && writtenOff.isBefore(time);
    }
}
