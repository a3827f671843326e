package dev.ttfleet.cli.simulation;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.host.AgentIdentity;
import dev.ttfleet.agent.host.Disk;
import dev.ttfleet.agent.host.Effects;
import dev.ttfleet.agent.host.Entry;
import dev.ttfleet.agent.host.HostState;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.SyncRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One life of an agent: the real state machine, with events in place of threads. */
final class SimulatedAgent implements Effects, Disk {
    private static final int REPLY_TIMEOUT = 3000;

    private final World world;
    private final Timeline time;
    private final Machine machine;
    private final SimulatedWork work;
    private final HostState host;
    private final Deque<Consumer<HostState>> frozen = new ArrayDeque<>();
    private final Set<String> quarantined = new HashSet<>();
    private final Set<String> gone = new HashSet<>();
    private Set<String> kept = Set.of();
    private SyncRequest last;
    private boolean dead;
    private boolean stopped;
    private boolean sending;
    private boolean diskRefuses;
    private boolean surveyed;

    SimulatedAgent(World world, Timeline time, Machine machine, long incarnation) {
        this.world = world;
        this.time = time;
        this.machine = machine;
        work = new SimulatedWork(world, time, machine, this);
        host = new HostState(
                new AgentIdentity(machine.name, "agent-" + machine.name, incarnation),
                machine.config,
                Allocation.OWN_HOST,
                machine.disk.read(),
                this,
                this,
                time.now());
        tell(1, it -> survey());
    }

    /** Something that happens on the machine, unless this agent has died by then. */
    void after(long millis, Runnable action) {
        time.after(millis, () -> {
            if (!dead) {
                action.run();
            }
        });
    }

    /** Something that the agent does, which must wait while it is frozen. */
    void tell(long millis, Consumer<HostState> event) {
        after(millis, () -> {
            if (stopped) {
                frozen.add(event);
            } else {
                event.accept(host);
                if (host.drained()) {
                    machine.killAgent("drains", false);
                }
            }
        });
    }

    void freeze(int millis) {
        stopped = true;
        after(millis, () -> {
            stopped = false;
            while (!frozen.isEmpty()) {
                tell(0, frozen.remove());
            }
        });
    }

    void die() {
        dead = true;
    }

    /** A survey takes time, and what it saw may be stale when it arrives. */
    private void survey() {
        var survey = new Survey(
                time.now(),
                machine.boards.values().stream().map(SimulatedBoard::sighting).toList(),
                Map.of(),
                Map.of());
        tell(world.fault(0.03) ? time.between(500, 5000) : 2, it -> {
            surveyed = true;
            survey.sightings().stream()
                    .filter(seen -> !seen.present())
                    .forEach(seen -> gone.add(seen.card().id()));
            it.sighted(survey, time.now());
            it.boards().stream()
                    .filter(board -> board.health() == BoardStatus.Health.READY)
                    .forEach(board -> gone.remove(board.board().id()));
            tell(1000, again -> survey());
        });
    }

    @Override
    public void news() {
        if (!sending && surveyed) {
            sending = true;
            tell(time.between(0, 30), it -> send());
        }
    }

    private void send() {
        sending = false;
        SyncRequest request = host.request();
        last = request;
        for (SyncRequest.Finished finished : request.results()) {
            if (!diskRefuses) {
                Invariant.A_RESULT_IS_ON_DISK_BEFORE_IT_IS_OFFERED.check(
                        machine.disk.hasResult(finished.attempt()), () -> finished);
                world.audit().offered(finished);
            }
        }
        for (BoardStatus board : request.status().boards()) {
            if (board.health() != BoardStatus.Health.QUARANTINED) {
                quarantined.remove(board.board().id());
            } else if (quarantined.add(board.board().id())) {
                time.note("quarantines", board);
            }
        }
        world.send(
                machine,
                request,
                reply -> tell(0, it -> {
                    it.accept(reply, time.now());
                    sendAgainIfLatest(reply.sequence());
                }));
        tell(REPLY_TIMEOUT, it -> sendAgainIfLatest(request.sequence()));
    }

    private void sendAgainIfLatest(long sequence) {
        if (sequence == last.sequence()) {
            news();
        }
    }

    /** Whether it holds nothing, owes nothing, and has every board ready. */
    boolean atRest() {
        return last != null
                && last.attempts().isEmpty()
                && last.results().isEmpty()
                && last.queued().isEmpty()
                && last.status().unavailable() == null
                && host.boards().stream().allMatch(board -> board.health() == BoardStatus.Health.READY);
    }

    /** Whether a survey has said that a board is gone, and the agent has not called it ready since. */
    boolean believesGone(SimulatedBoard board) {
        return gone.contains(board.id());
    }

    /** Evicts a tree that nothing has asked to keep. */
    void evict() {
        machine.trees.stream().filter(tree -> !kept.contains(tree)).findFirst().ifPresent(machine.trees::remove);
    }

    @Override
    public void append(List<Entry> entries, boolean durable) {
        write(entries, false, durable);
    }

    @Override
    public void replace(List<Entry> entries) {
        write(entries, true, true);
    }

    private void write(List<Entry> entries, boolean replace, boolean durable) {
        machine.disk.begin(entries, replace);
        tell(world.fault(0.03) ? time.between(200, 3000) : time.between(0, 10), it -> {
            diskRefuses = !machine.disk.end(durable);
            if (diskRefuses) {
                it.notStored("no space left", time.now());
            } else {
                it.stored(time.now());
            }
        });
    }

    @Override
    public void build(Assignment.OfBuild assignment) {
        work.build(assignment);
    }

    @Override
    public void run(Assignment.OfUnit assignment, List<Card> cards) {
        work.run(assignment, cards);
    }

    @Override
    public void follow(String attempt, Assignment.OfUnit next) {
        throw new AssertionError("no simulated unit has a step");
    }

    @Override
    public void stopRequest(String attempt, boolean kill) {
        work.stopRequest(attempt, kill);
    }

    @Override
    public void recover(Recovery recovery) {
        work.recover(recovery);
    }

    @Override
    public void read(FileRead read) {
        throw new AssertionError("no simulated job reads a host's files");
    }

    @Override
    public void keep(Set<String> treeKeys) {
        kept = treeKeys;
    }

    @Override
    public List<String> readyTrees() {
        return List.copyOf(machine.trees);
    }

    @Override
    public boolean opensAllCards(String treeKey) {
        return false;
    }

    @Override
    public Optional<String> unavailable() {
        return Optional.empty();
    }

    @Override
    public String toString() {
        return String.valueOf(last);
    }
}
