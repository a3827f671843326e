package dev.ttfleet.cli.simulation;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.board.state.BoardHealth;
import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Builds, tests and resets as they go on a machine, with the checks that only the hardware's side can make. */
final class SimulatedWork {
    static final String RECOVERY = "a recovery";

    private final World world;
    private final Timeline time;
    private final Machine machine;
    private final SimulatedAgent agent;
    private final Set<String> started = new HashSet<>();
    /** For each attempt that runs, how to cut it short. */
    private final Map<String, Runnable> running = new HashMap<>();

    private int builds;

    SimulatedWork(World world, Timeline time, Machine machine, SimulatedAgent agent) {
        this.world = world;
        this.time = time;
        this.machine = machine;
        this.agent = agent;
    }

    private void begin(Assignment assignment, int millis, Runnable end, Runnable kill) {
        String attempt = assignment.attempt();
        Invariant.NO_AGENT_STARTS_AN_ATTEMPT_TWICE.check(started.add(attempt), () -> attempt);
        time.trace(
                "start",
                attempt + " on " + machine.name + assignment.boards()
                        + (assignment instanceof Assignment.OfUnit run
                                ? run.unit().key()
                                : ""));
        running.put(attempt, kill);
        agent.after(millis, () -> {
            if (running.remove(attempt) != null) {
                end.run();
            }
        });
    }

    void stopRequest(String attempt, boolean kill) {
        agent.after(
                kill ? 20 : 3000,
                () -> Optional.ofNullable(running.remove(attempt)).ifPresent(Runnable::run));
    }

    void build(Assignment.OfBuild assignment) {
        Invariant.BUILDS_STAY_WITHIN_THEIR_SLOTS.check(++builds <= machine.config.maxBuilds(), () -> assignment);
        boolean broken = assignment.tree().source().checkout().commit().equals(World.BROKEN_COMMIT);
        Outcome outcome = broken ? Outcome.BUILD_FAILED : world.fault(0.05) ? Outcome.HOST_FAULT : Outcome.COMPLETED;
        begin(
                assignment,
                time.between(100, 4000),
                () -> built(assignment, outcome),
                () -> built(assignment, Outcome.RETURNED));
    }

    private void built(Assignment assignment, Outcome outcome) {
        builds--;
        if (outcome == Outcome.COMPLETED) {
            machine.trees.add(assignment.tree().key());
        }
        time.trace("built", assignment.attempt() + " " + outcome);
        agent.tell(0, host -> host.built(assignment.attempt(), result(outcome), time.now()));
    }

    void run(Assignment.OfUnit assignment, List<Card> cards) {
        String attempt = assignment.attempt();
        String key = assignment.unit().key();
        SimulatedBoard board = machine.boards.get(cards.get(0).id());
        Invariant.NO_BOARD_HAS_TWO_ATTEMPTS.check(
                board.user == null, () -> attempt + " meets " + board.user + " on " + board.id());
        Invariant.A_KILLED_TESTS_BOARD_IS_RESET_BEFORE_ITS_NEXT_UNIT.check(
                !board.abused, () -> attempt + " on " + board.id());
        Runnable handBack = () -> ran(attempt, board, Outcome.RETURNED, false, false);
        if (board.holder != 0
                || board.gone
                || !machine.trees.contains(assignment.tree().key())) {
            begin(assignment, 50, handBack, handBack);
            return;
        }
        board.user = attempt;
        Runnable kill = () -> {
            time.note("tests killed", attempt);
            ran(attempt, board, Outcome.RETURNED, true, false);
        };
        if (!board.works()) {
            time.note("boards found wedged", board.id());
            begin(assignment, 100, () -> ran(attempt, board, Outcome.BOARD_FAULT, true, false), kill);
        } else if (key.equals(BatchKind.POISON)) {
            begin(assignment, 300, () -> world.poisoned(machine, attempt), kill);
        } else if (key.startsWith(BatchKind.HANGS)) {
            board.wedged = true;
            begin(assignment, time.between(500, 5000), () -> hang(attempt, board), kill);
        } else {
            Outcome outcome = world.fault(0.02) ? Outcome.HOST_FAULT : Outcome.COMPLETED;
            begin(
                    assignment,
                    time.oneOf(List.of(5, 300, 2000, 9000)),
                    () -> ran(attempt, board, outcome, false, false),
                    kill);
        }
    }

    private void hang(String attempt, SimulatedBoard board) {
        time.note("hangs", attempt);
        if (world.fault(0.05)) {
            world.hold(board, "holders that outlived a kill");
        }
        ran(attempt, board, Outcome.COMPLETED, true, true);
    }

    private void ran(String attempt, SimulatedBoard board, Outcome outcome, boolean killed, boolean hung) {
        board.user = null;
        board.abused |= killed;
        time.trace("ran", attempt + " " + outcome);
        var left = new BoardHealth(
                new AttemptEnd(result(outcome), killed, hung, false),
                board.holder == 0 ? Map.of() : Map.of(board.id(), board.holders()));
        agent.tell(0, host -> host.ran(attempt, left, time.now()));
    }

    private Result result(Outcome outcome) {
        return Result.without(outcome, "simulated", time.now());
    }

    void recover(Recovery recovery) {
        List<SimulatedBoard> boards = recovery.members().stream()
                .map(member -> machine.boards.get(member.card().id()))
                .toList();
        if (recovery.reset()) {
            checkGroup(boards);
        }
        if (world.fault(0.03)) {
            world.hold(time.oneOf(boards), "foreign holders");
        }
        var holders = new TreeMap<String, Set<Long>>();
        for (SimulatedBoard board : boards) {
            Invariant.NO_BOARD_HAS_TWO_ATTEMPTS.check(
                    board.user == null, () -> "a recovery meets " + board.user + " on " + board.id());
            if (board.holder != 0) {
                holders.put(board.id(), board.holders());
            }
        }
        if (!holders.isEmpty()) {
            time.note("resets deferred", holders);
            agent.tell(10, host -> host.recovered(recovery, Recovery.Report.deferred(holders), time.now()));
            return;
        }
        time.note(recovery.reset() ? "resets" : "later checks", recovery);
        boards.forEach(board -> board.user = RECOVERY);
        agent.after(time.between(300, 3000), () -> {
            if (recovery.reset() && world.fault(0.03)) {
                machine.killAgent("hosts taken down by a reset", true);
            } else {
                Recovery.Report report = finish(recovery, boards);
                agent.tell(0, host -> host.recovered(recovery, report, time.now()));
            }
        });
    }

    private void checkGroup(List<SimulatedBoard> boards) {
        ResetGroups groups = machine.config.resets().groups();
        for (SimulatedBoard board : machine.boards.values()) {
            if (groups.groupOf(board.id()).equals(groups.groupOf(boards.get(0).id()))) {
                Invariant.NO_RESET_HITS_A_RUNNING_NEIGHBOUR.check(
                        board.user == null, () -> board.user + " runs on " + board.id());
                Invariant.A_RESET_TAKES_ITS_WHOLE_GROUP.check(
                        boards.contains(board) || agent.believesGone(board), board::id);
            } else {
                Invariant.A_RESET_TAKES_ITS_WHOLE_GROUP.check(!boards.contains(board), board::id);
            }
        }
        boards.forEach(board ->
                Invariant.INTENT_IS_ON_DISK_BEFORE_A_RESET.check(machine.disk.hasIntent(board.id()), board::id));
    }

    private Recovery.Report finish(Recovery recovery, List<SimulatedBoard> boards) {
        boolean healthCheck = machine.config.resets().healthCheck() != null;
        var failures = new TreeMap<String, Recovery.Failure>();
        for (SimulatedBoard board : boards) {
            board.user = null;
            board.abused &= !recovery.reset() && !(healthCheck && board.works());
            if (recovery.reset() && board.lies > 0) {
                board.lies--;
                time.note("resets that lied", board.id());
            } else if (recovery.reset()) {
                board.wedged = false;
                board.offBus = board.offBus ? time.chance(0.7) : world.fault(0.03);
            }
            if (board.offBus || board.gone) {
                failures.put(board.id(), new Recovery.Failure(BoardRecord.Cause.SILENT, "off the bus", false));
            } else if (board.wedged && healthCheck) {
                failures.put(
                        board.id(), new Recovery.Failure(BoardRecord.Cause.WEDGED, "the health check failed", false));
            }
        }
        if (!failures.isEmpty()) {
            time.note("recoveries that failed", failures);
        }
        return Recovery.Report.done(failures);
    }
}
