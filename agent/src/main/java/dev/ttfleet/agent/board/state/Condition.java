package dev.ttfleet.agent.board.state;

import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.BoardRecord.Damage;
import dev.ttfleet.agent.board.state.BoardRecord.Quarantine;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.work.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One board's health.
 *
 * <pre>
 * sound       to damaged      a hang, a kill, a wedge at open, a fault in sysfs, the agent's death in mid-unit, an order
 * damaged     to sound        a recovery verifies it
 * damaged     to quarantined  three recoveries in a row fail, or leave it wedged for the next unit
 * any         to quarantined  a holder outlives every kill, or the board is gone
 * quarantined to sound        an ordered recovery verifies it, or a later check passes (perhaps by way of damaged)
 * </pre>
 */
final class Condition {
    private static final int TRIES = 3;
    private static final List<Duration> BACKOFF = List.of(Duration.ofSeconds(1), Duration.ofSeconds(5));

    private @Nullable Damage damage;
    private int failures;
    private int relapses;
    private @Nullable Quarantine quarantine;
    private boolean ordered;
    private @Nullable String lastOrder;
    private Instant retryAt = Instant.EPOCH;

    /** Takes up where an earlier run of the agent left off. */
    void restore(BoardRecord record, Instant now) {
        damage = record.damage();
        failures = record.failures();
        relapses = record.relapses();
        quarantine = record.quarantine();
        ordered = record.ordered();
        lastOrder = record.lastOrder();
        if (record.inUse()) {
            harm("the agent died while it used the board");
        }
        // This counts as a failure, or a reset that takes the host down would do so after every boot.
        if (record.resetting() && wantsVerifying()) {
            notVerified(
                    new Recovery.Failure(Cause.WEDGED, "the agent or its host went down during the reset", false),
                    true,
                    now);
        }
    }

    BoardRecord record(Card card, boolean inUse, boolean resetting, BoardReading.Wear wear, @Nullable Loan loan) {
        return new BoardRecord(
                card, inUse, resetting, damage, failures, relapses, quarantine, ordered, lastOrder, wear, loan);
    }

    void harm(String why) {
        if (damage == null && quarantine == null) {
            damage = Damage.of(why);
        }
    }

    /** {@code survivors} names the processes that still hold the board, if any do. */
    void afterUnit(Assignment.OfUnit assignment, BoardHealth left, Optional<String> survivors, Instant now) {
        AttemptEnd ran = left.ran();
        String attempt = assignment.attempt();
        boolean accused = left.foundWedged() && assignment.suspect() == null;
        if (accused) {
            relapses++;
        } else if (ran.result().outcome() == Outcome.COMPLETED
                || (left.foundWedged() && assignment.suspect() == Assignment.Suspect.TEST)) {
            relapses = 0;
        }
        boolean ownDoing = assignment.suspect() == Assignment.Suspect.CONFIRMED
                && left.foundWedged()
                && !ran.result().runs().isEmpty();
        if (!ran.killed() || (ownDoing && survivors.isEmpty())) {
            return;
        }
        String why = ran.hung() ? "hung" : left.foundWedged() ? "found the board wedged" : "was killed in mid-run";
        damage = new Damage("attempt " + attempt + " " + why, attempt, ran.hung());
        if (survivors.isPresent()) {
            isolate(
                    Cause.HOLDER,
                    survivors.get() + " held the board during attempt " + attempt
                            + " and outlived every kill; once it ends, the board is reset and used again",
                    now);
        } else if (accused && relapses > TRIES) {
            isolate(
                    Cause.WEDGED,
                    "it was wedged again after each of " + TRIES + " resets: "
                            + ran.result().reason()
                            + "; if that is the doing of the test, cancel its job and run ttfleet boards reset",
                    now);
        }
    }

    void order(String id) {
        if (!id.equals(lastOrder)) {
            lastOrder = id;
            ordered = true;
            retryAt = Instant.EPOCH;
        }
    }

    void verified() {
        relapses = quarantine == null ? relapses : 0;
        damage = null;
        quarantine = null;
        failures = 0;
        ordered = false;
    }

    void notVerified(Recovery.Failure failure, boolean spendsOrder, Instant now) {
        ordered &= !spendsOrder;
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

    /** There is nothing to reset, so an order is spent too. */
    void gone(String reason, Instant now) {
        ordered = false;
        isolate(Cause.SILENT, reason, now);
    }

    /** It needs a reset that this agent must leave to the machine's owner. */
    void handBack(String why, Instant now) {
        isolate(Cause.WEDGED, Objects.requireNonNull(complaint()).why() + "; its owner must reset it, as " + why, now);
        ordered = false;
    }

    /** Lifts the quarantine. Unless a real test has run on the board, its damage still gets one more recovery. */
    void clear(boolean ranTest) {
        quarantine = null;
        damage = ranTest ? null : damage;
        failures = damage == null ? 0 : Math.min(failures, TRIES - 1);
    }

    private void isolate(Cause cause, String reason, Instant now) {
        quarantine = new Quarantine(cause, reason, now);
    }

    /** Why it should be reset now; null if it should not. */
    @Nullable
    Damage complaint() {
        if (ordered) {
            return damage == null ? Damage.of("an operator asked for a reset") : damage;
        }
        return quarantine == null ? damage : null;
    }

    /** Whether a reset of its group should have a say in its health. */
    boolean wantsVerifying() {
        return quarantine == null || ordered;
    }

    boolean mayRetry(Instant now) {
        return !now.isBefore(retryAt);
    }

    boolean ordered() {
        return ordered;
    }

    @Nullable
    Quarantine quarantine() {
        return quarantine;
    }
}
