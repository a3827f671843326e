package dev.ttfleet.agent.board;

import dev.ttfleet.agent.board.BoardRecord.Cause;
import dev.ttfleet.agent.board.BoardRecord.Damage;
import dev.ttfleet.agent.board.BoardRecord.Quarantine;
import dev.ttfleet.agent.board.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.BoardStatus.Health;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One board's health and occupancy.
 *
 * <pre>
 * sound       -> damaged      a hang, a kill, a wedge at open, a fault in sysfs, the agent's death in mid-unit, an order
 * damaged     -> sound        a recovery verifies it
 * damaged     -> quarantined  three recoveries in a row fail, or leave it wedged for the next unit
 * any         -> quarantined  a holder outlives every kill, or the board leaves the bus
 * quarantined -> sound        an ordered recovery verifies it, or a later check passes (then perhaps by way of damaged)
 * </pre>
 */
final class BoardState {
    static final int TRIES = 3;
    private static final List<Duration> BACKOFF = List.of(Duration.ofSeconds(1), Duration.ofSeconds(5));
    /** Someone else's reset takes a board off the bus for a moment. */
    private static final Duration ABSENCE = Duration.ofSeconds(30);
    /** Between two units of a busy board, its record stays as it is, so that the next start waits for no disk. */
    private static final Duration REST = Duration.ofMillis(200);

    enum Activity {
        NONE,
        UNIT,
        /** The intent to reset is on its way to the disk. */
        INTENT,
        RESET,
        CHECK
    }

    private final Ledger ledger;
    private Card card;
    private boolean inUse;
    private @Nullable Damage damage;
    private int failures;
    private int relapses;
    private @Nullable Quarantine quarantine;
    private boolean ordered;
    private @Nullable String lastOrder;

    private Activity activity = Activity.NONE;
    private long mark;
    private long inUseMark;
    private @Nullable Sighting seen;
    private Set<Long> holders = Set.of();
    private @Nullable Instant absentSince;
    private Instant releasedAt = Instant.EPOCH;
    private Instant wantedAt = Instant.EPOCH;
    private Instant recoveredAt = Instant.EPOCH;
    private Instant retryAt = Instant.EPOCH;
    private Instant checkedAt;

    BoardState(Card card, Ledger ledger, Instant now) {
        this.card = card;
        this.ledger = ledger;
        this.checkedAt = now;
    }

    /** Takes up where an earlier run of the agent left off. */
    void restore(BoardRecord record, Instant now) {
        damage = record.damage();
        failures = record.failures();
        relapses = record.relapses();
        quarantine = record.quarantine();
        ordered = record.ordered();
        lastOrder = record.lastOrder();
        if (record.inUse()) {
            harm(Damage.of("the agent died while it used the board"));
        }
        if (record.resetting() && (quarantine == null || ordered)) {
            ordered = false;
            fail(new Recovery.Failure(Cause.WEDGED, "the agent or its host went down during the reset", false), now);
        }
        save();
    }

    void sighted(Sighting sighting, Instant began) {
        if (activity == Activity.RESET || !began.isAfter(recoveredAt)) {
            return;
        }
        boolean changed = seen == null || !card.equals(sighting.card());
        card = sighting.card();
        seen = sighting;
        if (activity != Activity.UNIT && activity != Activity.CHECK && began.isAfter(releasedAt)) {
            holders = sighting.holders();
        }
        if (sighting.present() && absentSince != null) {
            absentSince = null;
            checkedAt = Instant.EPOCH;
        } else if (!sighting.present() && absentSince == null) {
            absentSince = began;
        }
        if (sighting.fault() != null && owned() && damage == null && quarantine == null) {
            damage = Damage.of(sighting.fault());
            changed = true;
        }
        if (changed) {
            save();
        }
    }

    /** Makes the changes that only take time, or someone else's leaving. */
    void age(Instant now) {
        if (activity != Activity.NONE) {
            return;
        }
        if (inUse && now.isAfter(wantedAt.plus(REST))) {
            inUse = false;
            note(false);
        }
        if (absentSince != null && (ordered || (quarantine == null && now.isAfter(absentSince.plus(ABSENCE))))) {
            ordered = false;
            quarantine = new Quarantine(Cause.SILENT, absence() + "; check the card, or reboot the host", now);
            save();
        }
        if (quarantine != null && quarantine.cause() == Cause.HOLDER && reachable() && holders.isEmpty()) {
            quarantine = null;
            save();
        }
    }

    void markInUse(Instant now) {
        wantedAt = now;
        if (!inUse) {
            inUse = true;
            note(false);
            inUseMark = mark;
        }
    }

    boolean markedInUse() {
        return ledger.stored(inUseMark);
    }

    void withdrawIntent() {
        activity = Activity.NONE;
        save();
    }

    void begin(Activity next) {
        activity = next;
        if (next == Activity.INTENT) {
            inUse = false;
            save();
        }
    }

    void released(String attempt, Aftermath left, Instant now) {
        activity = Activity.NONE;
        releasedAt = now;
        wantedAt = now;
        holders = left.holders().getOrDefault(card.id(), Set.of());
        Result result = left.ran().result();
        int before = relapses;
        if (left.foundWedged()) {
            relapses++;
        } else if (result.outcome() == Outcome.COMPLETED) {
            relapses = 0;
        }
        if (!left.ran().killed()) {
            if (relapses != before) {
                save();
            }
            return;
        }
        String why = left.ran().hung() ? "hung" : left.foundWedged() ? "found the board wedged" : "was killed in mid-run";
        damage = new Damage("attempt " + attempt + " " + why, attempt, left.ran().hung());
        if (!holders.isEmpty()) {
            isolate(Cause.HOLDER, pids(holders) + " held the board during attempt " + attempt
                    + " and outlived every kill; end it, and the board is reset and used again", now);
        } else if (left.foundWedged() && relapses > TRIES) {
            isolate(Cause.WEDGED, "it was wedged again after each of " + TRIES + " resets: " + result.reason(), now);
        }
        save();
    }

    void order(String id) {
        if (!id.equals(lastOrder)) {
            lastOrder = id;
            ordered = true;
            retryAt = Instant.EPOCH;
            save();
        }
    }

    /** Ends a recovery that did nothing. */
    void deferred(Set<Long> found, Instant now) {
        holders = found;
        releasedAt = now;
        activity = Activity.NONE;
        save();
    }

    void wasReset(Recovery.Member member, Recovery.@Nullable Failure failure, boolean wasOrdered, Instant now) {
        endRecovery(now);
        if (member.verify() && failure == null) {
            if (quarantine != null) {
                relapses = 0;
            }
            damage = null;
            quarantine = null;
            failures = 0;
            ordered = false;
        } else if (member.verify() && failure != null) {
            ordered &= !wasOrdered;
            fail(failure, now);
        }
        save();
    }

    /** Ends a later check. One that ran a real test also shows that no reset is needed. */
    void wasChecked(boolean passed, boolean ranTest, Instant now) {
        endRecovery(now);
        checkedAt = now;
        if (passed) {
            quarantine = null;
            damage = ranTest ? null : damage;
            failures = damage == null ? 0 : Math.min(failures, TRIES - 1);
            save();
        }
    }

    private void endRecovery(Instant now) {
        activity = Activity.NONE;
        releasedAt = now;
        recoveredAt = now;
        holders = Set.of();
    }

    private void fail(Recovery.Failure failure, Instant now) {
        failures++;
        damage = new Damage(failure.reason(), damage == null ? null : damage.attempt(), false);
        if (failure.hopeless() || quarantine != null) {
            isolate(failure.cause(), failure.reason(), now);
        } else if (failures >= TRIES) {
            isolate(failure.cause(), TRIES + " recoveries in a row failed: " + failure.reason(), now);
        } else {
            retryAt = now.plus(BACKOFF.get(failures - 1));
        }
    }

    private void harm(Damage cause) {
        damage = damage == null ? cause : damage;
    }

    private void isolate(Cause cause, String reason, Instant now) {
        quarantine = new Quarantine(cause, reason, now);
        checkedAt = now;
    }

    private void save() {
        note(true);
    }

    private void note(boolean durable) {
        boolean resetting = activity == Activity.INTENT || activity == Activity.RESET;
        mark = ledger.note(
                new BoardRecord(card, inUse, resetting, damage, failures, relapses, quarantine, ordered, lastOrder), durable);
    }

    boolean needsReset() {
        return reachable() && (ordered || (damage != null && quarantine == null));
    }

    boolean dueForCheck(AgentConfig.Resets rules, Instant now) {
        return quarantine != null
                && (quarantine.cause() == Cause.SILENT || (quarantine.cause() == Cause.WEDGED && rules.healthCheck() != null))
                && reachable() && !ordered && activity == Activity.NONE && holders.isEmpty()
                && now.isAfter(checkedAt.plus(rules.recheck()));
    }

    Recovery.Member asMember() {
        Damage why = damage == null && ordered ? Damage.of("an operator asked for a reset") : damage;
        boolean verify = quarantine == null || ordered || activity == Activity.CHECK;
        return new Recovery.Member(card, verify ? why : null, verify);
    }

    /** Who, other than this agent, is using the board. */
    Optional<String> occupant() {
        if (seen != null && seen.lockedOut() != null) {
            return Optional.of(seen.lockedOut());
        }
        return holders.isEmpty() ? Optional.empty() : Optional.of(pids(holders) + " has it open");
    }

    /** Its status, as far as that does not depend on its group. Null if it does. */
    @Nullable BoardStatus ownStatus() {
        if (seen != null && seen.lockedOut() != null && seen.present()) {
            return status(Health.OCCUPIED, seen.lockedOut());
        }
        if (quarantine != null && !ordered) {
            return status(Health.QUARANTINED, quarantine.reason());
        }
        return absentSince == null ? null : status(Health.BLOCKED, absence());
    }

    BoardStatus status(Health health, @Nullable String reason) {
        return new BoardStatus(card.board(), health, reason);
    }

    /** A card that has been gone for a day was taken out. */
    boolean listed(Instant now) {
        return seen != null
                && (absentSince == null || quarantine == null || now.isBefore(quarantine.since().plus(Duration.ofDays(1))));
    }

    private String absence() {
        return "the driver no longer shows it at " + String.join(" and ", card.pci());
    }

    private static String pids(Set<Long> pids) {
        return pids.stream().sorted().map(pid -> pid == 0 ? "a process in another pid namespace" : "pid " + pid)
                .collect(Collectors.joining(", "));
    }

    private boolean owned() {
        return seen != null && seen.lockedOut() == null;
    }

    boolean reachable() {
        return owned() && absentSince == null;
    }

    boolean stored() {
        return ledger.stored(mark);
    }

    boolean mayRetry(Instant now) {
        return !now.isBefore(retryAt);
    }

    boolean atRest() {
        return !inUse && activity == Activity.NONE;
    }

    Card card() {
        return card;
    }

    Activity activity() {
        return activity;
    }

    boolean ordered() {
        return ordered;
    }
}
