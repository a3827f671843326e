package dev.ttfleet.agent.board.state;

import dev.ttfleet.agent.board.state.BoardState.Activity;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.BoardStatus.Health;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Boards that are reset together. Once one needs a reset the others start no unit, and the reset follows the last
 * one's end. While it waits for something that may take long, they carry on.
 */
final class ResetGroup {
    private final List<BoardState> members;
    private final AgentConfig.Resets rules;
    private final BoardRecords boardRecords;

    ResetGroup(List<BoardState> members, AgentConfig.Resets rules, BoardRecords boardRecords) {
        this.members = members;
        this.rules = rules;
        this.boardRecords = boardRecords;
    }

    /** Takes the next step towards a reset, and returns it when all is set. */
    Optional<Recovery> advance(boolean mayBegin, Instant now) {
        List<BoardState> intending = doing(Activity.INTENT);
        if (!intending.isEmpty()) {
            if (!mayBegin
                    || obstacle().isPresent()
                    || !allOf(member -> member.activity() == Activity.INTENT || idleAndAway(member))) {
                intending.forEach(member -> member.begin(Activity.NONE));
            } else if (intending.stream().allMatch(BoardState::stored)) {
                intending.forEach(member -> member.begin(Activity.RESET));
                return Optional.of(new Recovery(
                        intending.stream().map(BoardState::asMember).toList(),
                        true,
                        intending.stream().anyMatch(member -> member.condition().ordered())));
            }
        } else if (mayBegin
                && patient().isPresent()
                && allOf(member ->
                        member.activity() == Activity.NONE && member.condition().mayRetry(now))
                && obstacle().isEmpty()) {
            members.stream().filter(BoardState::reachable).forEach(member -> member.begin(Activity.INTENT));
        } else if (allOf(member -> member.activity() != Activity.RESET)
                && (patient().isEmpty() || obstacle().isPresent())) {
            // A reset that is about to happen goes first, or the loan would put it off.
            members.forEach(BoardState::lend);
        }
        return Optional.empty();
    }

    private static boolean idleAndAway(BoardState member) {
        return member.activity() == Activity.NONE && !member.reachable();
    }

    /** Gives each member's status. */
    void report(Map<String, BoardStatus> statuses, Instant now) {
        BoardState patient = patient().orElse(null);
        boolean resetting = !allOf(member -> member.activity() != Activity.RESET);
        String obstacle = patient == null || resetting ? null : obstacle().orElse(null);
        for (BoardState member : members) {
            if (!member.listed(now)) {
                continue;
            }
            BoardStatus status = member.ownStatus();
            if (status == null && member.needsReset()) {
                String why =
                        Objects.requireNonNull(member.condition().complaint()).why();
                status = obstacle == null
                        ? member.status(Health.RECOVERING, why)
                        : member.status(Health.BLOCKED, why + "; its reset waits " + obstacle);
            } else if (status == null && member.occupant().isPresent()) {
                status = member.status(Health.OCCUPIED, member.occupant().get());
            } else if (status == null && (resetting || (patient != null && obstacle == null))) {
                status = member.status(
                        Health.RECOVERING,
                        "its group is reset"
                                + (patient == null
                                        ? ""
                                        : " for board " + patient.card().id()));
            }
            statuses.put(member.card().id(), status == null ? member.soundStatus() : status);
        }
    }

    private Optional<BoardState> patient() {
        for (BoardState member : members) {
            if (member.needsReset()) {
                return Optional.of(member);
            }
        }
        return Optional.empty();
    }

    /** What the reset waits for, as the end of a sentence. */
    private Optional<String> obstacle() {
        if (rules.approval() && allOf(member -> !member.condition().ordered())) {
            return patient()
                    .map(it -> "for approval: ttfleet boards reset " + it.card().id());
        }
        for (BoardState member : members) {
            Optional<String> occupant = member.lent().map(Loan::reason).or(member::occupant);
            if (occupant.isPresent()) {
                return Optional.of("for board " + member.card().id() + ": " + occupant.get());
            }
        }
        return boardRecords.trouble().map(trouble -> "for the disk: " + trouble);
    }

    private List<BoardState> doing(Activity activity) {
        return allOf(member -> member.activity() != activity)
                ? List.of()
                : members.stream()
                        .filter(member -> member.activity() == activity)
                        .toList();
    }

    private boolean allOf(Predicate<BoardState> test) {
        for (BoardState member : members) {
            if (!test.test(member)) {
                return false;
            }
        }
        return true;
    }
}
