package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.store.AttemptId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An assignment that its host may still answer for.
 *
 * <p>It is open until its result comes. If its host falls silent it is written off, which frees its unit to run
 * elsewhere; it is opened again if the host comes back with it before anyone else has begun.
 */
public final class Attempt {
    private final AttemptId id;
    private final Assignment assignment;
    private final String treeKey;
    private final Host host;
    private final List<Slot> slots;
    private @Nullable Instant writtenOff;
    private @Nullable Instant sent;
    private boolean listed;
    private boolean running;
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

    /** Null for a build. */
    public @Nullable Unit unit() {
        return assignment.unit();
    }

    public Host host() {
        return host;
    }

    /** Its first board; null for a build. */
    public @Nullable Board board() {
        return slots.isEmpty() ? null : slots.get(0).board();
    }

    public String treeKey() {
        return treeKey;
    }

    List<Slot> slots() {
        return slots;
    }

    public boolean open() {
        return writtenOff == null;
    }

    /** Whether the host's last request named it. */
    public boolean listed() {
        return listed;
    }

    /** Whether it takes up a place on its board, or a build slot. */
    boolean occupies() {
        return open() || listed;
    }

    /** Whether it has started, or has nothing ahead of it. */
    public boolean mayBeRunning() {
        return running || slots.stream().allMatch(slot -> slot.isNext(this));
    }

    /** Whether it had a board, and that has nothing to go on with. */
    public boolean leftBoardIdle() {
        return !slots.isEmpty() && slots.get(0).load() == 0;
    }

    public void reported(boolean isListed, boolean isRunning) {
        listed = isListed;
        running = isRunning;
        if (running && stop == Stop.Urgency.IF_WAITING) {
            stop = null;
        }
    }

    public Stop.@Nullable Urgency stop() {
        return stop;
    }

    /** Asks for it back, unless that has been done as urgently already. */
    public void withdraw(Stop.Urgency urgency) {
        boolean tooLate = running && urgency == Stop.Urgency.IF_WAITING;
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
        return sent != null && sent.isAfter(time);
    }

    public void writeOff(Instant now) {
        writtenOff = now;
    }

    public void reopen() {
        writtenOff = null;
    }

    public boolean writtenOffBefore(Instant time) {
        return writtenOff != null && writtenOff.isBefore(time);
    }
}
