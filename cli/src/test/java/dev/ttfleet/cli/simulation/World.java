package dev.ttfleet.cli.simulation;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.coordinator.job.JobOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One seed: a small fleet goes through a spell of faults, and must then finish its jobs in peace. */
final class World {
    static final String BROKEN_COMMIT = "broken";
    private static final int STORM = 60_000;
    private static final int PATIENCE = 600_000;
    /** The scheduler gives up after three, but does not count a death that it has not heard of yet. */
    private static final int MOST_POISONINGS = 6;

    private final Timeline time;
    private final SimulatedCoordinator coordinator;
    private final List<Machine> machines = new ArrayList<>();
    private final Map<String, Integer> poisonings = new HashMap<>();
    private final double messageFaults;
    private boolean atRest;

    World(Timeline time, SimulatedCoordinator coordinator) {
        this.time = time;
        this.coordinator = coordinator;
        messageFaults = time.oneOf(List.of(0.0, 0.02, 0.1, 0.3));
        IntStream.range(0, time.between(1, 3)).forEach(i -> machines.add(new Machine(this, time, "h" + i + "-")));
    }

    /** Throws an {@link AssertionError} at the first event after which an invariant does not hold. */
    static Timeline run(long seed) {
        var time = new Timeline(seed);
        try (var coordinator = new SimulatedCoordinator(time)) {
            new World(time, coordinator).run();
            return time;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("seed " + seed + ", at " + time.millis() + " ms: " + e, e);
        }
    }

    private void run() {
        machines.forEach(machine -> time.after(time.between(0, 3000), machine::startAgent));
        IntStream.range(0, time.between(1, 3)).forEach(i -> time.after(time.between(0, i * STORM / 3), this::submit));
        IntStream.range(0, time.between(2, 25)).forEach(i -> time.after(time.between(0, STORM - 1), this::strike));
        time.after(STORM, this::tend);
        long events = 0;
        for (; !atRest; events++) {
            time.step();
        }
        time.counts().put("events", events);
        audit().checkAtRest().forEach(outcome -> time.note("results: " + Json.word(outcome), ""));
    }

    boolean calm() {
        return time.millis() >= STORM;
    }

    boolean fault(double probability) {
        return !calm() && time.chance(probability);
    }

    Audit audit() {
        return coordinator.audit;
    }

    private void submit() {
        var items = new ArrayList<BatchKind.Item>();
        List<String> commits =
                time.oneOf(List.of(List.of("a"), List.of("a", "b"), List.of("a", "b", "c", BROKEN_COMMIT)));
        for (int i = time.between(3, 20); i > 0; i--) {
            items.add(new BatchKind.Item(
                    (time.chance(0.15) ? BatchKind.HANGS : "unit") + i,
                    time.oneOf(commits),
                    time.chance(0.1) ? anyBoard().id() : null,
                    !items.isEmpty() && time.chance(0.15) ? time.oneOf(items).key() : null));
        }
        if (time.chance(0.1)) {
            items.add(time.between(0, items.size()), new BatchKind.Item(BatchKind.POISON, "a", null, null));
        }
        Integer max =
                items.stream().allMatch(item -> item.board() == null) && time.chance(0.3) ? time.between(1, 2) : null;
        JobOrder order = BatchKind.order(time.oneOf(List.of("one", "two")), max, items);
        coordinator.call(
                "jobs",
                core -> audit().submitted(core.jobs().submit(order, time.now()).id(), new BatchKind.Plan(items)));
    }

    private SimulatedBoard anyBoard() {
        return time.oneOf(List.copyOf(time.oneOf(machines).boards.values()));
    }

    private void strike() {
        Machine machine = time.oneOf(machines);
        SimulatedBoard board = anyBoard();
        int spell = time.oneOf(List.of(100, 2000, 10_000, 30_000));
        String job = audit().jobs().isEmpty() ? "none" : time.oneOf(audit().jobs());
        switch (time.between(0, 19)) {
            case 0, 1, 2 -> {
                coordinator.kill();
                time.after(spell, coordinator::start);
            }
            case 3, 4 -> machine.killAgent("agents killed", false);
            case 5 -> machine.killAgent("power cuts", true);
            case 6 ->
                machine.agent()
                        .ifPresent(agent -> agent.tell(0, host -> host.drain(Duration.ofMillis(spell), time.now())));
            case 7 ->
                machine.agent().ifPresent(agent -> {
                    time.note("agents frozen", machine.name);
                    agent.freeze(spell);
                });
            case 8 -> {
                time.note("partitions", machine.name);
                machine.cutOffUntil = time.millis() + spell;
            }
            case 9 -> {
                time.note("full disks", machine.name);
                machine.disk.full = true;
                time.after(spell, () -> machine.disk.full = false);
            }
            case 10 -> board.wedged = true;
            case 11 -> {
                board.wedged = true;
                board.lies = time.between(1, 6);
            }
            case 12 -> {
                board.gone = time.chance(0.3);
                board.offBus = !board.gone;
                time.after(2L * spell, () -> board.gone = false);
            }
            case 13 -> hold(board, "foreign holders");
            case 14 -> coordinator.call("cancels", core -> core.jobs().cancel(job, time.now()));
            case 15 -> coordinator.call("pauses", core -> core.jobs().pause(job, time.now()));
            case 16 -> coordinator.call("resumes", core -> core.jobs().resume(job, time.now()));
            case 17 -> coordinator.call("orders", core -> core.operators().reset(board.id()));
            case 18 ->
                coordinator.call("boards drained", core -> core.operators().drain(board.id(), time.chance(0.7)));
            default -> {
                coordinator.closeEndedJobs();
                machine.agent().ifPresent(SimulatedAgent::evict);
            }
        }
    }

    void hold(SimulatedBoard board, String kind) {
        time.note(kind, board.id());
        board.holder = time.between(100, 999);
        time.after(time.between(500, 40_000), () -> board.holder = 0);
    }

    void poisoned(Machine machine, String attempt) {
        int count = poisonings.merge(attempt.substring(0, attempt.indexOf('.')), 1, Integer::sum);
        Invariant.A_UNIT_THAT_KILLS_AGENTS_IS_GIVEN_UP.check(
                count <= MOST_POISONINGS, () -> attempt + " is its " + count + "th");
        machine.killAgent("agents killed by a unit", time.chance(0.5));
    }

    /** After the faults: an operator does what only a person can, and waits for the fleet to come to rest. */
    private void tend() {
        machines.forEach(machine -> machine.boards.values().forEach(SimulatedBoard::repair));
        for (BoardView board : coordinator.boards()) {
            if (board.state() == BoardView.State.QUARANTINED
                    || (board.reason() != null && board.reason().contains("for approval"))) {
                coordinator.call("orders", core -> core.operators().reset(board.id()));
            } else if (board.state() == BoardView.State.DRAINED) {
                coordinator.call("boards undrained", core -> core.operators().drain(board.id(), false));
            }
        }
        coordinator.jobs().stream()
                .filter(job -> job.state() == JobState.PAUSED)
                .forEach(job -> coordinator.call("resumes", core -> core.jobs().resume(job.id(), time.now())));
        atRest = audit().jobs().stream().allMatch(audit()::ended)
                && audit().unanswered().isEmpty()
                && machines.stream()
                        .allMatch(machine ->
                                machine.agent().filter(SimulatedAgent::atRest).isPresent());
        Invariant.ONCE_FAULTS_STOP_EVERYTHING_ENDS.check(
                atRest || time.millis() < STORM + PATIENCE,
                () -> coordinator.jobs() + "\n" + coordinator.boards() + "\n" + audit().unanswered() + "\n"
                        + machines.stream().map(Machine::agent).toList());
        time.after(2000, this::tend);
    }

    /** Carries a request to the coordinator, and each reply to it back. */
    void send(Machine from, SyncRequest request, Consumer<SyncReply> back) {
        carry(from, () -> coordinator.receive(request, reply -> carry(from, () -> back.accept(reply))));
    }

    private void carry(Machine machine, Runnable delivery) {
        if (time.millis() < machine.cutOffUntil || fault(messageFaults)) {
            time.note("messages dropped", machine.name);
            return;
        }
        if (fault(messageFaults)) {
            time.note("messages repeated", machine.name);
            time.after(time.between(1, 5000), delivery);
        }
        if (fault(messageFaults / 2)) {
            time.note("messages late", machine.name);
            time.after(time.oneOf(List.of(500, 4000, 25_000, 70_000)), delivery);
        } else {
            time.after(time.between(1, 5), delivery);
        }
    }
}
