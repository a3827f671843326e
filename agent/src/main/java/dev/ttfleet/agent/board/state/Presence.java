package dev.ttfleet.agent.board.state;

import dev.ttfleet.agent.board.state.Survey.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the driver last showed of one board: whether it is there, whose it is, and who has it open. */
final class Presence {
    private @Nullable Sighting seen;
    private Instant seenAt = Instant.EPOCH;
    private @Nullable Instant absentSince;
    private Set<Long> holders = Set.of();
    private Instant releasedAt = Instant.EPOCH;

    /** Takes a sighting. Its holders count only if they cannot be this agent's own processes. */
    void sighted(Sighting sighting, Instant began, boolean agentAtWork) {
        seen = sighting;
        seenAt = began;
        if (!agentAtWork && began.isAfter(releasedAt)) {
            holders = sighting.holders();
        }
        if (sighting.present()) {
            absentSince = null;
        } else if (absentSince == null) {
            absentSince = began;
        }
    }

    /** The agent's own work on the board has ended, and these processes still have it open. */
    void released(Set<Long> left, Instant now) {
        holders = left;
        releasedAt = now;
    }

    boolean everSeen() {
        return seen != null;
    }

    boolean seenAfter(Instant time) {
        return seenAt.isAfter(time);
    }

    boolean absent() {
        return absentSince != null;
    }

    boolean absentLongerThan(Duration limit, Instant now) {
        return absentSince != null && now.isAfter(absentSince.plus(limit));
    }

    /** Whether it is there, and this agent's. */
    boolean reachable() {
        return seen != null && seen.lockedOut() == null && !absent();
    }

    boolean held() {
        return !holders.isEmpty();
    }

    /** Why a board that is there is not this agent's. */
    @Nullable
    String lockedOut() {
        return seen == null || absent() ? null : seen.lockedOut();
    }

    Optional<String> holderNames() {
        return held() ? Optional.of(Survey.holderNames(holders)) : Optional.empty();
    }

    /** Who, other than this agent, is using the board. */
    Optional<String> occupant() {
        return Optional.ofNullable(lockedOut()).or(() -> holderNames().map(names -> names + " has it open"));
    }
}
