package dev.ttfleet.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.Reservation;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A host whose world is lists: what it asked for, a disk that writes when told, and a clock that the test moves. */
final class HostRig implements Effects, Disk {
    static final Tree TREE = new Tree(Source.of(new Checkout("repo", "mirror", "c")), null);

    final List<String> started = new ArrayList<>();
    final List<String> followed = new ArrayList<>();
    final List<String> halts = new ArrayList<>();
    final List<Recovery> recoveries = new ArrayList<>();
    final List<FileRead> reads = new ArrayList<>();
    final List<Entry> file = new ArrayList<>();
    final Map<String, Sighting> boards = new TreeMap<>();
    private final AgentConfig config;
    private Runnable write;
    private long incarnation;
    private int orders;
    Set<String> kept = Set.of();
    List<Reservation> reservations = List.of();
    Allocation allocation = Allocation.OWN_HOST;
    Map<String, String> resetObstacles = Map.of();
    String unavailable;
    boolean opensAllCards;
    boolean slowDisk;
    boolean fullDisk;
    int syncs;
    int news;
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    HostState host;

    HostRig(AgentConfig.Resets resets, String... ids) {
        config = AgentConfig.DEFAULT.withHardware(null, Path.of("/"), resets);
        for (String id : ids) {
            var board = new Board(id, id, "h", "n150", "wormhole", null, true);
            boards.put(id, new Sighting(new Card(board, List.of("pci-" + id), Set.of()), true, null, Set.of(), null));
        }
        restart();
    }

    static AgentConfig.Resets resets(ResetGroups groups, boolean approval, String healthCheck) {
        AgentConfig.Resets base = AgentConfig.Resets.DEFAULT;
        return new AgentConfig.Resets(
                groups, null, approval, base.timeout(), null, healthCheck, base.checkTimeout(), base.recheck());
    }

    static Assignment.OfUnit unit(String attempt, String... boards) {
        var unit =
                new Unit(attempt, TREE, List.of(), Fixtures.trial("true", Duration.ofMinutes(1)), Fixtures.ANY_BOARD);
        return new Assignment.OfUnit(attempt, unit, List.of(boards), null);
    }

    /** Kills the agent, losing the write under way, and starts it again. */
    void restart() {
        write = null;
        recoveries.clear();
        host = new HostState(
                new AgentIdentity("h", "a", ++incarnation), config, allocation, List.copyOf(file), this, this, now);
        pass(Duration.ofMillis(1));
    }

    /** Lets time pass, and surveys the boards. */
    void pass(Duration time) {
        now = now.plus(time);
        host.sighted(new Survey(now, List.copyOf(boards.values()), Map.of(), resetObstacles), now);
        settle();
    }

    void see(String id, boolean present, String fault, Set<Long> holders, String lockedOut) {
        boards.put(id, new Sighting(boards.get(id).card(), present, fault, holders, lockedOut));
        pass(Duration.ofMillis(1));
    }

    void settle() {
        while (write != null && !slowDisk) {
            Runnable done = write;
            write = null;
            if (fullDisk) {
                host.notStored("no space left", now);
            } else {
                done.run();
                host.stored(now);
            }
        }
    }

    SyncReply reply(
            List<Assignment> start,
            List<Stop> stop,
            List<String> forget,
            List<BoardOrder> ordered,
            List<FileRead> asked) {
        SyncRequest request = host.request();
        return new SyncReply(
                request.incarnation(),
                request.sequence(),
                null,
                start,
                stop,
                forget,
                List.of(),
                ordered,
                asked,
                reservations);
    }

    void accept(SyncReply reply) {
        host.accept(reply, now);
        settle();
    }

    void start(Assignment... assignments) {
        accept(reply(List.of(assignments), List.of(), List.of(), List.of(), List.of()));
    }

    void stop(String attempt, Stop.Urgency urgency) {
        accept(reply(List.of(), List.of(new Stop(attempt, urgency)), List.of(), List.of(), List.of()));
    }

    BoardOrder order(String board) {
        var order = new BoardOrder("order" + ++orders, board);
        accept(reply(List.of(), List.of(), List.of(), List.of(order), List.of()));
        return order;
    }

    void end(String attempt, Outcome outcome, boolean killed, boolean hung, Map<String, Set<Long>> holders) {
        host.ran(
                attempt,
                new BoardHealth(new AttemptEnd(Result.without(outcome, "why", now), killed, hung, false), holders),
                now);
        settle();
    }

    void complete(String attempt) {
        end(attempt, Outcome.COMPLETED, false, false, Map.of());
    }

    void hang(String attempt, String board) {
        start(unit(attempt, board));
        end(attempt, Outcome.COMPLETED, true, true, Map.of());
    }

    /** Ends the one recovery that runs. */
    Recovery recover(Recovery.Report report) {
        assertThat(recoveries).hasSize(1);
        Recovery recovery = recoveries.remove(0);
        host.recovered(recovery, report, now);
        settle();
        return recovery;
    }

    Recovery succeed() {
        return recover(Recovery.Report.done(Map.of()));
    }

    void fail(String board, BoardRecord.Cause cause) {
        recover(Recovery.Report.done(Map.of(board, new Recovery.Failure(cause, "it is dead", false))));
    }

    BoardStatus status(String board) {
        return host.request().status().boards().stream()
                .filter(it -> it.board().id().equals(board))
                .findFirst()
                .orElseThrow();
    }

    BoardStatus.Health health(String board) {
        return status(board).health();
    }

    /** The results on offer, as "attempt:OUTCOME". */
    List<String> results() {
        return host.request().results().stream()
                .map(it -> it.attempt() + ":" + it.result().outcome())
                .toList();
    }

    @Override
    public void append(List<Entry> entries, boolean durable) {
        assertThat(write).isNull();
        syncs += durable ? 1 : 0;
        write = () -> file.addAll(entries);
    }

    @Override
    public void replace(List<Entry> entries) {
        assertThat(write).isNull();
        write = () -> {
            file.clear();
            file.addAll(entries);
        };
    }

    @Override
    public void build(Assignment.OfBuild assignment) {
        started.add(assignment.attempt());
    }

    @Override
    public void run(Assignment.OfUnit assignment, List<Card> cards) {
        started.add(assignment.attempt());
    }

    @Override
    public void follow(String attempt, Assignment.OfUnit next) {
        followed.add(attempt + ">" + (next == null ? "end" : next.attempt()));
    }

    @Override
    public void stopRequest(String attempt, boolean kill) {
        halts.add(attempt + (kill ? ":kill" : ":soon"));
    }

    @Override
    public void recover(Recovery recovery) {
        recoveries.add(recovery);
    }

    @Override
    public void read(FileRead read) {
        reads.add(read);
    }

    @Override
    public void keep(Set<String> treeKeys) {
        kept = treeKeys;
    }

    @Override
    public List<String> readyTrees() {
        return List.of();
    }

    @Override
    public Optional<String> unavailable() {
        return Optional.ofNullable(unavailable);
    }

    @Override
    public boolean opensAllCards(String treeKey) {
        return opensAllCards;
    }

    @Override
    public void news() {
        news++;
    }
}
