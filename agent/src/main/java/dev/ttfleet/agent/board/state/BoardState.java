package dev.ttfleet.agent.board.state;

import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.BoardRecord.Quarantine;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.BoardStatus.Health;
import dev.ttfleet.common.link.Reservation;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One board: what the agent does on it, beside its {@link Presence}, {@link Condition} and {@link Lending}. Each change goes to its {@link BoardRecords}. */
final class BoardState {
    /** Someone else's reset takes a board off the bus for a moment. */
    private static final Duration ABSENCE = Duration.ofSeconds(30);
    /** A card that has been gone this long was taken out. */
    private static final Duration REMOVAL = Duration.ofDays(1);
    /** Between two units of a busy board its record stays as it is, so that the next start waits for no disk. */
    private static final Duration REST = Duration.ofMillis(200);

    enum Activity {
        NONE,
        UNIT,
        /** The intent to reset is on its way to the disk. */
        INTENT,
        RESET,
        CHECK
    }

    private final BoardRecords boardRecords;
    private final Condition condition = new Condition();
    private final Gauges gauges = new Gauges();
    private final Presence presence = new Presence();
    private final Lending lending = new Lending();
    private Card card;
    private Activity activity = Activity.NONE;
    private boolean inUse;
    private @Nullable BoardRecord saved;
    private long mark;

    private boolean returned;
    private @Nullable String resetObstacle;
    private Instant wantedAt = Instant.EPOCH;

    private Instant recoveredAt = Instant.EPOCH;

    BoardState(Card card, BoardRecords boardRecords) {
        this.card = card;
        this.boardRecords = boardRecords;
    }

    void restore(BoardRecord record, Instant now) {
        condition.restore(record, now);
        gauges.wear(Objects.requireNonNullElse(record.wear(), BoardReading.Wear.NONE));
        lending.restore(record.loan());
        save();
    }

    /** Takes a sighting, ignoring what this agent's own work since {@code began} may have caused. */
    void sighted(Sighting sighting, Instant began) {
        if (activity == Activity.RESET || !began.isAfter(recoveredAt)) {
            return;
        }
        card = sighting.card();
        returned |= sighting.present() && presence.absent() && condition.quarantine() != null;
        presence.sighted(sighting, began, activity == Activity.UNIT || activity == Activity.CHECK);
        if (presence.held()) {
            lending.noteUse();
        }
        if (sighting.fault() != null) {
            condition.harm(sighting.fault());
        }
        save();
    }

    /** Applies the changes that follow from time passing, or from another process closing the board. */
    void age(Instant now) {
        gauges.spend(activity, now);
        if (activity != Activity.NONE) {
            return;
        }
        if (inUse && now.isAfter(wantedAt.plus(REST))) {
            inUse = false;
            save();
        }
        if (resetObstacle != null && needsReset()) {
            condition.handBack(resetObstacle, now);
            save();
        }
        Quarantine quarantine = condition.quarantine();
        if ((presence.absent() && condition.ordered())
                || (quarantine == null && presence.absentLongerThan(ABSENCE, now))) {
            condition.gone(absence() + "; check the card, or reboot the host", now);
            save();
        } else if (quarantine != null && quarantine.cause() == Cause.HOLDER && reachable() && !presence.held()) {
            condition.clear(false);
            save();
        }
    }

    void forbidReset(@Nullable String why) {
        resetObstacle = why;
    }

    void markInUse(Instant now) {
        wantedAt = now;
        inUse = true;
        save();
    }

    void begin(Activity next) {
        activity = next;
        inUse = next == Activity.UNIT;
        save();
    }

    void released(Assignment.OfUnit attempt, BoardHealth left, Instant now) {
        wantedAt = now;
        end(left.holders().getOrDefault(card.id(), Set.of()), now);
        condition.afterUnit(attempt, left, presence.holderNames(), now);
        if (left.ran().hung()) {
            gauges.wear(gauges.wear().afterHang());
        }
        save();
    }

    void order(String id) {
        condition.order(id);
        save();
    }

    /** Takes the board's reservation from the coordinator. */
    void reserve(@Nullable Reservation next) {
        if (next != null || lending.loan() != null) {
            lending.reserve(next).ifPresent(used -> condition.harm("it was used by hand while " + used.reason()));
            save();
        }
    }

    /** Hands a promised board over if it is free and sound, and its node numbers are known since its last reset. */
    void lend() {
        if (lending.promised()
                && activity == Activity.NONE
                && reachable()
                && !presence.held()
                && condition.complaint() == null
                && condition.quarantine() == null
                && presence.seenAfter(recoveredAt)) {
            lending.handOver();
            save();
        }
    }

    /** The loan that keeps the agent's hands off it. An order to reset this very board overrides one. */
    Optional<Loan> lent() {
        return Optional.ofNullable(lending.loan()).filter(loan -> loan.begun() && !condition.ordered());
    }

    BoardReading reading() {
        return gauges.reading(card, lent().map(Loan::reservation).orElse(null));
    }

    Gauges gauges() {
        return gauges;
    }

    /** Ends a recovery that did nothing because of holders, of this board or of another. */
    void deferred(Set<Long> found, Instant now) {
        end(found, now);
        save();
    }

    void wasReset(Recovery.Member member, Recovery.@Nullable Failure failure, boolean wasOrdered, Instant now) {
        endRecovery(now);
        gauges.wear(gauges.wear().afterReset(failure != null));
        if (member.verify() && failure == null) {
            condition.verified();
        } else if (member.verify() && failure != null) {
            condition.notVerified(failure, wasOrdered, now);
        }
        save();
    }

    void wasChecked(boolean passed, boolean ranTest, Instant now) {
        endRecovery(now);
        if (passed) {
            condition.clear(ranTest);
        }
        save();
    }

    private void endRecovery(Instant now) {
        end(Set.of(), now);
        recoveredAt = now;
        returned = false;
    }

    private void end(Set<Long> left, Instant now) {
        gauges.spend(activity, now);
        activity = Activity.NONE;
        presence.released(left, now);
    }

    private void save() {
        BoardRecord record = condition.record(
                card, inUse, activity == Activity.INTENT || activity == Activity.RESET, gauges.wear(), lending.loan());
        if (!record.equals(saved)) {
            saved = record;
            mark = boardRecords.note(record);
        }
    }

    boolean stored() {
        return boardRecords.stored(mark);
    }

    boolean needsReset() {
        return reachable() && condition.complaint() != null;
    }

    /** Whether it is quarantined for a cause that a check could now find gone. */
    boolean dueForCheck(AgentConfig.Resets rules, Instant now) {
        Quarantine quarantine = condition.quarantine();
        if (quarantine == null
                || lent().isPresent()
                || condition.ordered()
                || !reachable()
                || activity != Activity.NONE
                || presence.held()) {
            return false;
        }
        Instant last = Collections.max(List.of(quarantine.since(), recoveredAt));
        return (quarantine.cause() == Cause.SILENT || rules.healthCheck() != null)
                && (returned || now.isAfter(last.plus(rules.recheck())));
    }

    Recovery.Member asMember() {
        return new Recovery.Member(
                card, condition.complaint(), condition.wantsVerifying() || activity == Activity.CHECK);
    }

    Optional<String> occupant() {
        return presence.occupant();
    }

    /** Its status, if that does not depend on its group. */
    @Nullable
    BoardStatus ownStatus() {
        Quarantine quarantine = condition.quarantine();
        if (presence.lockedOut() != null) {
            return status(Health.OCCUPIED, presence.lockedOut());
        }
        if (quarantine != null && !condition.ordered()) {
            return status(Health.QUARANTINED, quarantine.reason());
        }
        if (lent().isPresent()) {
            return soundStatus();
        }
        return presence.absent() ? status(Health.BLOCKED, absence()) : null;
    }

    /** Its status when nothing is wrong with it or its group. */
    BoardStatus soundStatus() {
        Loan loan = lending.loan();
        return loan == null ? status(Health.READY, null) : status(Health.RESERVED, loan.reason());
    }

    BoardStatus status(Health health, @Nullable String reason) {
        return new BoardStatus(card.board(), health, reason);
    }

    boolean listed(Instant now) {
        Quarantine quarantine = condition.quarantine();
        return presence.everSeen()
                && (!presence.absent()
                        || quarantine == null
                        || now.isBefore(quarantine.since().plus(REMOVAL)));
    }

    private String absence() {
        return "the driver no longer shows it at " + String.join(" and ", card.pci());
    }

    boolean reachable() {
        return presence.reachable();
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

    Condition condition() {
        return condition;
    }
}
