package dev.ttfleet.agent.host;

import dev.ttfleet.agent.board.Simulators;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.link.SyncRequest.Finished;
import dev.ttfleet.common.link.SyncRequest.Holding;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent's state machine. It does no I/O and reads no clock: one thread tells it what happened and when, and it acts
 * through {@link Effects} and a {@link Disk}. That thread also calls {@link #tick} a few times a second.
 */
public final class HostState {
    /** Bounds a request's size: about this many results, runs and kernels. */
    private static final int REQUEST_WEIGHT = 2000;

    private final AgentIdentity identity;
    private final AgentConfig config;
    private final Effects effects;
    private final HostJournal journal;
    private final HostBoards rack;
    private final HeldAttempts attempts;
    private final Stay stay;
    private final List<BoardStatus> simulators;

    /** The reads that the coordinator asks for, with the answers that are in. */
    private final Map<String, Optional<FileRead.Answer>> reads = new LinkedHashMap<>();

    /** The orders of the last reply, with the marks at which they are on disk. */
    private final Map<String, Long> orders = new LinkedHashMap<>();

    private long sequence;
    private long answered;
    private Instant lastReply;
    private Instant lastTick;
    private Optional<String> leaving = Optional.empty();
    private List<BoardStatus> boards = List.of();
    private @Nullable String unavailable;
    private @Nullable Instant drainDeadline;

    /** Starts from the journal of the agent's last run. What was running then is lost; what waited is handed back. */
    public HostState(
            AgentIdentity identity,
            AgentConfig config,
            Allocation allocation,
            List<Entry> remembered,
            Disk disk,
            Effects effects,
            Instant now) {
        this.identity = identity;
        this.config = config;
        this.effects = effects;
        this.lastReply = now;
        this.lastTick = now;
        stay = new Stay(allocation, now);
        simulators = new Simulators(identity.host(), config).statuses();
        journal = new HostJournal(disk, remembered);
        rack = new HostBoards(config.resets(), journal.boards(), journal, now);
        attempts = new HeldAttempts(journal, rack, effects, config.maxBuilds());
        for (Holding held : journal.holdings()) {
            journal.finish(
                    held.attempt(),
                    held.running()
                            ? Result.without(
                                    Outcome.LOST, "the agent on " + identity.host() + " died while it ran", now)
                            : Result.without(
                                    Outcome.RETURNED,
                                    "the agent on " + identity.host() + " died before it started",
                                    now));
        }
    }

    /** The host's whole state, under a new sequence number. */
    public SyncRequest request() {
        var results = new ArrayList<Finished>();
        var queued = new ArrayList<String>();
        int weight = 0;
        for (Finished finished : journal.offerable()) {
            Result result = finished.result();
            if (weight < REQUEST_WEIGHT) {
                results.add(finished);
                weight += 4
                        + result.runs().stream().mapToInt(HostState::weight).sum()
                        + result.compiled().binaries().size()
                        + result.compiled().kernels().size()
                        + result.compiled().images().stream()
                                .mapToInt(it -> it.sources().size())
                                .sum();
            } else {
                queued.add(finished.attempt());
            }
        }
        queued.addAll(journal.landing());
        return new SyncRequest(
                identity.host(),
                identity.agent(),
                identity.incarnation(),
                ++sequence,
                new HostStatus(
                        config.labels(),
                        config.maxBuilds(),
                        boards,
                        effects.readyTrees(),
                        unavailable,
                        config.cpuSeats(),
                        config.allowFixer(),
                        stay.guest(),
                        boards.isEmpty() ? effects.whyNoBoard() : null),
                journal.holdings(),
                results,
                queued,
                orders.entrySet().stream()
                        .filter(it -> journal.stored(it.getValue()))
                        .map(Map.Entry::getKey)
                        .toList(),
                reads.values().stream().flatMap(Optional::stream).toList(),
                rack.readings(),
                stay.left(drained(), lastTick));
    }

    private static int weight(Run run) {
        int text = run.outputs().values().stream()
                .mapToInt(it -> Objects.toString(it.text(), "").length())
                .sum();
        return 1 + run.tests().size() + run.outputs().size() + text / 200;
    }

    public void accept(SyncReply reply, Instant now) {
        if (reply.incarnation() != identity.incarnation() || reply.sequence() < answered || reply.refusal() != null) {
            return;
        }
        answered = reply.sequence();
        lastReply = now;

        reply.start().forEach(assignment -> attempts.take(assignment, now));
        reply.stop().forEach(stop -> attempts.stop(stop, now));
        reply.forget().forEach(journal::forget);
        rack.reserve(reply.reservations());
        effects.keep(Stream.concat(reply.keepTrees().stream(), attempts.trees()).collect(Collectors.toSet()));
        orders.keySet().retainAll(reply.orders().stream().map(BoardOrder::id).toList());
        for (BoardOrder order : reply.orders()) {
            if (!orders.containsKey(order.id()) && rack.order(order)) {
                orders.put(order.id(), journal.mark());
            }
        }
        reads.keySet().retainAll(reply.reads().stream().map(FileRead::id).toList());
        for (FileRead read : reply.reads()) {
            if (!reads.containsKey(read.id())) {
                reads.put(read.id(), Optional.empty());
                effects.read(read);
            }
        }
        tick(now);
    }

    public void sighted(Survey survey, Instant now) {
        rack.sighted(survey, now);
        tick(now);
    }

    public void built(String attempt, Result result, Instant now) {
        attempts.built(attempt, result);
        tick(now);
    }

    public void ran(String attempt, BoardHealth left, Instant now) {
        attempts.ran(attempt, left, now);
        tick(now);
    }

    /** A unit has its result, and its test process keeps the boards for another step until {@link #ran}. */
    public void stepped(String attempt, Result result, Instant now) {
        attempts.stepped(attempt, result, now);
        tick(now);
    }

    public void recovered(Recovery recovery, Recovery.Report report, Instant now) {
        rack.recovered(recovery, report, now);
        tick(now);
    }

    public void answered(FileRead.Answer answer) {
        if (reads.replace(answer.id(), Optional.of(answer)) != null) {
            effects.news();
        }
    }

    /** The disk has done its last write. */
    public void stored(Instant now) {
        boolean news = journal.writingResults() || !orders.isEmpty();
        journal.succeeded();
        tick(now);
        if (news) {
            effects.news();
        }
    }

    public void notStored(String why, Instant now) {
        journal.failed(why, now);
        tick(now);
        if (!journal.outboxEmpty()) {
            effects.news();
        }
    }

    /** Takes no more work, and kills what still runs after the limit. A reset is never cut short. */
    public void drain(Duration limit, Instant now) {
        if (drainDeadline == null || now.plus(limit).isBefore(drainDeadline)) {
            drainDeadline = now.plus(limit);
        }
        tick(now);
    }

    /** Whether a drain is over: nothing runs, and the journal is written. */
    public boolean drained() {
        return drainDeadline != null && attempts.isEmpty() && rack.atRest() && journal.settled();
    }

    /** A guest must be gone after this time. */
    void limitStay(Duration lasts, Instant now) {
        stay.limit(lasts, now);
    }

    /** Why a guest has begun to drain by itself. */
    Optional<String> leaving() {
        return leaving;
    }

    public void tick(Instant now) {
        lastTick = now;
        if (leaving.isEmpty()) {
            leaving = stay.over(!attempts.isEmpty() || !rack.atRest() || !journal.outboxEmpty(), now);
            drainDeadline = leaving.isPresent() ? now : drainDeadline;
        }
        boolean overdue = drainDeadline != null && !now.isBefore(drainDeadline);
        String obstacle = drainDeadline != null
                ? "the agent is stopping"
                : journal.trouble().or(effects::unavailable).orElse(null);
        if (overdue) {
            attempts.killAll();
        }
        // A scheduler would kill a guest's reset half-way, which leaves the chips unreadable.
        rack.advance(!overdue && !(stay.guest() && drainDeadline != null), now).forEach(effects::recover);
        attempts.advance(obstacle, now);
        journal.flush(now);
        List<BoardStatus> statuses =
                Stream.concat(rack.statuses().stream(), simulators.stream()).toList();
        if (!statuses.equals(boards) || !Objects.equals(obstacle, unavailable)) {
            boards = statuses;
            unavailable = obstacle;
            effects.news();
        }
    }

    HostMetrics figures(Instant now) {
        return new HostMetrics(
                boards,
                rack.readings(),
                journal.holdings(),
                journal.offerable().size() + journal.landing().size(),
                Duration.between(lastReply, now));
    }

    /** The boards as the next request will show them. */
    public List<BoardStatus> boards() {
        return boards;
    }
}
