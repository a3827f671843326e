package dev.ttfleet.agent.board.state;

import dev.ttfleet.agent.board.state.BoardState.Activity;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.Reservation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Decides which of a host's boards may run a unit and which are reset. Does no I/O and reads no clock; one thread
 * calls it, and calls {@link #advance} after each change.
 */
public final class HostBoards {
    private final AgentConfig.Resets rules;
    private final BoardRecords boardRecords;
    private final SortedMap<String, BoardState> boards = new TreeMap<>();
    private final Map<String, BoardStatus> statuses = new LinkedHashMap<>();
    private List<ResetGroup> groups = List.of();
    private boolean surveyed;

    public HostBoards(
            AgentConfig.Resets rules, Collection<BoardRecord> remembered, BoardRecords boardRecords, Instant now) {
        this.rules = rules;
        this.boardRecords = boardRecords;
        for (BoardRecord record : remembered) {
            add(record.card()).restore(record, now);
        }
    }

    /** Names a card's reset group, among all of its host's cards. */
    public static Function<Card, String> grouping(AgentConfig.Resets rules, Collection<Card> cards) {
        ResetGroups groups = groups(rules, cards);
        return card -> groups.groupOf(card.board().serial());
    }

    /** A Galaxy's own reset takes every chip, whatever the configuration says. */
    public static ResetGroups groups(AgentConfig.Resets rules, Collection<Card> cards) {
        return rules.command() == null && cards.stream().anyMatch(Card::inGalaxy) ? ResetGroups.HOST : rules.groups();
    }

    private BoardState add(Card card) {
        return boards.computeIfAbsent(card.id(), id -> new BoardState(card, boardRecords));
    }

    public void sighted(Survey survey, Instant now) {
        for (Survey.Sighting sighting : survey.sightings()) {
            add(sighting.card()).sighted(sighting, survey.began());
        }
        survey.vitals().forEach((id, vitals) -> board(id).gauges().vitals(vitals));
        surveyed = true;
        boards.forEach((id, board) -> board.forbidReset(survey.resetObstacles().get(id)));
        Function<Card, String> groupOf =
                grouping(rules, boards.values().stream().map(BoardState::card).toList());
        groups = boards.values().stream()
                .collect(Collectors.groupingBy(board -> groupOf.apply(board.card()), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(members -> new ResetGroup(members, rules, boardRecords))
                .toList();
    }

    /**
     * Brings the statuses up to date, and returns the recoveries to start.
     *
     * @param mayRecover false once the agent is about to exit
     */
    public List<Recovery> advance(boolean mayRecover, Instant now) {
        var starts = new ArrayList<Recovery>();
        for (BoardState board : boards.values()) {
            board.age(now);
        }
        statuses.clear();
        for (ResetGroup group : groups) {
            group.advance(mayRecover, now).ifPresent(starts::add);
            group.report(statuses, now);
        }
        for (BoardState board : boards.values()) {
            if (mayRecover && board.dueForCheck(rules, now) && !recovering()) {
                board.begin(Activity.CHECK);
                starts.add(new Recovery(List.of(board.asMember()), false, false));
            }
        }
        return starts;
    }

    public List<BoardStatus> statuses() {
        return List.copyOf(statuses.values());
    }

    public List<BoardReading> readings() {
        return statuses.keySet().stream().map(id -> board(id).reading()).toList();
    }

    /** Takes all the reservations that there are now. */
    public void reserve(List<Reservation> reservations) {
        boards.forEach((id, board) -> board.reserve(reservations.stream()
                .filter(it -> it.board().equals(id))
                .findFirst()
                .orElse(null)));
    }

    /** Why a board takes no unit, now or after the one that it runs. */
    public Optional<String> refusal(String board) {
        BoardStatus status = statuses.get(board);
        if (status == null) {
            return Optional.of("this host has no board " + board);
        }
        return status.health() == BoardStatus.Health.READY
                ? Optional.empty()
                : Optional.of("board " + board + " is " + Json.word(status.health()) + ": " + status.reason());
    }

    public boolean isRecovering(String board) {
        BoardStatus status = statuses.get(board);
        return status != null && status.health() == BoardStatus.Health.RECOVERING;
    }

    /** Takes boards that have no {@link #refusal} for a unit, if they are free and the disk says that they are in use. */
    public Optional<List<Card>> claim(List<String> ids, Instant now) {
        List<BoardState> wanted = ids.stream().map(this::board).toList();
        if (wanted.stream().anyMatch(board -> board.activity() != Activity.NONE)) {
            return Optional.empty();
        }
        wanted.forEach(board -> board.markInUse(now));
        if (!wanted.stream().allMatch(BoardState::stored)) {
            return Optional.empty();
        }
        wanted.forEach(board -> board.begin(Activity.UNIT));
        return Optional.of(wanted.stream().map(BoardState::card).toList());
    }

    public void release(List<String> ids, Assignment.OfUnit attempt, BoardHealth left, Instant now) {
        ids.forEach(id -> board(id).released(attempt, left, now));
    }

    /** Takes an order, unless it is for a board that the first survey may yet show. */
    public boolean order(BoardOrder order) {
        BoardState board = boards.get(order.board());
        if (board != null) {
            board.order(order.id());
        }
        return board != null || surveyed;
    }

    public void recovered(Recovery recovery, Recovery.Report report, Instant now) {
        for (Recovery.Member member : recovery.members()) {
            String id = member.card().id();
            Recovery.Failure failure = report.failures().get(id);
            if (!report.holders().isEmpty()) {
                board(id).deferred(report.holders().getOrDefault(id, Set.of()), now);
            } else if (recovery.reset()) {
                board(id).wasReset(member, failure, recovery.ordered(), now);
            } else {
                board(id).wasChecked(failure == null, rules.healthCheck() != null, now);
            }
        }
    }

    private boolean recovering() {
        return boards.values().stream()
                .anyMatch(board -> board.activity() != Activity.NONE && board.activity() != Activity.UNIT);
    }

    /** Whether nothing runs on any board, and no record says otherwise. */
    public boolean atRest() {
        return boards.values().stream().allMatch(BoardState::atRest);
    }

    private BoardState board(String id) {
        return Objects.requireNonNull(boards.get(id), id);
    }
}
