package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.AttemptId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A host as the coordinator knows it.
 *
 * <p>It is {@code ONLINE} while its requests come, {@code SILENT} once its lease has run out, and {@code GONE} when jobs
 * no longer count on its boards. After the coordinator's own start it is {@code EXPECTED} for one lease: it keeps its
 * attempts and gets no new ones.
 */
public final class Host {
    /** How long a host may be silent before its units are freed to run elsewhere. */
    public static final Duration LEASE = Duration.ofSeconds(20);

    public enum Presence {
        ONLINE,
        EXPECTED,
        SILENT,
        GONE
    }

    private final String name;
    private final Map<String, Attempt> attempts = new LinkedHashMap<>();
    private Map<String, Slot> slots = new LinkedHashMap<>();
    private HostStatus status = new HostStatus(Map.of(), 0, List.of(), List.of(), null, 0, false, false, null);
    private Presence presence = Presence.GONE;
    private Instant lastHeard = Instant.EPOCH;
    private List<String> treesToKeep = List.of();
    private @Nullable Instant buildsHeldSince;
    private boolean news;
    private List<BoardReading> readings = List.of();
    private int outbox;
    private @Nullable Instant leavesAt;
    private @Nullable Instant silentSince;

    Host(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public HostStatus status() {
        return status;
    }

    public Presence presence() {
        return presence;
    }

    /** Takes what the host says of itself, or said before the coordinator's restart. */
    public void report(HostStatus next, Presence now, Instant at) {
        if (!next.equals(status)) {
            status = next;
            findSlots();
        }
        presence = now;
        lastHeard = at;
        if (now != Presence.GONE && next.unavailable() == null) {
            slots.values().forEach(slot -> slot.offered(at));
        }
    }

    private void findSlots() {
        List<BoardStatus> seats = new ArrayList<>(status.boards());
        for (int cpu = 0; cpu < status.cpus(); cpu++) {
            seats.add(new BoardStatus(Board.cpu(name, cpu), BoardStatus.Health.READY, null));
        }
        Map<String, Slot> reported = new LinkedHashMap<>();
        for (BoardStatus board : seats) {
            Slot slot = Objects.requireNonNullElseGet(slots.get(board.board().id()), () -> new Slot(this, board));
            slot.report(board);
            reported.put(slot.id(), slot);
        }
        slots = reported;
    }

    /** Takes what a request says of a guest's time. */
    public void stays(@Nullable Duration timeLeft, Instant now) {
        leavesAt = timeLeft == null ? null : now.plus(timeLeft);
    }

    /** Whether it will still be there after this time. */
    boolean outlasts(Duration work, Instant now) {
        return leavesAt == null || now.plus(work).isBefore(leavesAt);
    }

    @Nullable
    Instant leavesAt() {
        return leavesAt;
    }

    /** Whether it is a guest that has gone, which users are no longer shown. */
    public boolean hasLeft() {
        return status.guest() && presence == Presence.GONE;
    }

    /** By the wall clock; null while it is heard, or if it has not been since the coordinator started. */
    public @Nullable Instant silentSince() {
        return silentSince;
    }

    public void silentSince(@Nullable Instant time) {
        silentSince = time;
    }

    /** Takes figures that are only displayed: they are not stored, and scheduling ignores them. */
    public void note(List<BoardReading> next, int results) {
        readings = next;
        outbox = results;
    }

    public int outbox() {
        return outbox;
    }

    /** Empty until its agent has reported. */
    public Optional<BoardReading> reading(String board) {
        return readings.stream().filter(it -> it.board().equals(board)).findFirst();
    }

    /** Lets time pass, and returns whether its presence changed. */
    public boolean age(Instant now) {
        Presence before = presence;
        if (!lastHeard.plus(Slot.GRACE).isAfter(now)) {
            presence = Presence.GONE;
        } else if (holdsLease() && !lastHeard.plus(LEASE).isAfter(now)) {
            presence = Presence.SILENT;
        }
        return presence != before;
    }

    public boolean holdsLease() {
        return presence == Presence.ONLINE || presence == Presence.EXPECTED;
    }

    boolean takesWork() {
        return presence == Presence.ONLINE && status.unavailable() == null;
    }

    public Instant lastHeard() {
        return lastHeard;
    }

    Collection<Slot> slots() {
        return slots.values();
    }

    /** In the order of assignment. */
    public Collection<Attempt> attempts() {
        return attempts.values();
    }

    public Optional<Attempt> attempt(String id) {
        return Optional.ofNullable(attempts.get(id));
    }

    public Attempt add(AttemptId id, Assignment assignment, String treeKey) {
        List<Slot> taken = assignment.boards().stream()
                .map(slots::get)
                .filter(Objects::nonNull)
                .toList();
        var attempt = new Attempt(id, assignment, treeKey, this, taken);
        attempts.put(assignment.attempt(), attempt);
        taken.forEach(slot -> slot.queue().add(attempt));
        changed();
        return attempt;
    }

    public void remove(Attempt attempt) {
        attempts.remove(attempt.assignment().attempt());
        attempt.slots().forEach(slot -> slot.queue().remove(attempt));
    }

    boolean has(String treeKey) {
        return status.trees().contains(treeKey);
    }

    Stream<Attempt> builds() {
        return attempts.values().stream().filter(attempt -> attempt.isBuild() && attempt.occupies());
    }

    boolean hasBuildSlot() {
        return builds().count() < status.maxBuilds();
    }

    boolean isBuilding(String treeKey) {
        return holdsLease() && builds().anyMatch(build -> build.treeKey().equals(treeKey));
    }

    boolean holdsUnit(Predicate<Attempt> which) {
        return attempts.values().stream()
                .anyMatch(attempt -> !attempt.isBuild() && attempt.occupies() && which.test(attempt));
    }

    /** Since when a build has been waiting for units that want the host quiet. */
    @Nullable
    Instant buildsHeldSince() {
        return buildsHeldSince;
    }

    void holdBuilds(boolean held, Instant now) {
        buildsHeldSince = held ? Objects.requireNonNullElse(buildsHeldSince, now) : null;
    }

    public List<String> treesToKeep() {
        return treesToKeep;
    }

    void keep(List<String> treeKeys) {
        if (!treeKeys.equals(treesToKeep)) {
            treesToKeep = treeKeys;
            changed();
        }
    }

    /** Notes that there is something to tell the host. */
    public void changed() {
        news = true;
    }

    public boolean hasNews() {
        return news;
    }

    public void told() {
        news = false;
    }
}
