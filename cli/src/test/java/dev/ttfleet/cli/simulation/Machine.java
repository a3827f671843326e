package dev.ttfleet.cli.simulation;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.ResetGroups;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A host: its boards, disk and built trees, which outlast the agents that come and go on it. */
final class Machine {
    final String name;
    final AgentConfig config;
    final SimulatedDisk disk;
    final SortedMap<String, SimulatedBoard> boards = new TreeMap<>();
    final Set<String> trees = new TreeSet<>();
    private final World world;
    private final Timeline time;
    private SimulatedAgent agent;
    private long incarnation;
    long cutOffUntil;

    Machine(World world, Timeline time, String name) {
        this.world = world;
        this.time = time;
        this.name = name;
        disk = new SimulatedDisk(time);
        IntStream.range(0, time.between(1, 3)).forEach(i -> boards.put(name + i, new SimulatedBoard(name, name + i)));
        ResetGroups groups = time.oneOf(List.of(
                ResetGroups.HOST, ResetGroups.BOARD, new ResetGroups(false, List.of(List.of(name + 0, name + 1)))));
        Duration limit = Duration.ofSeconds(30);
        var resets = new AgentConfig.Resets(
                groups, null, time.chance(0.1), limit, null, time.chance(0.4) ? "check" : null, limit, limit);
        config = AgentConfig.DEFAULT.withHardware(null, Path.of("/lab"), resets);
    }

    Optional<SimulatedAgent> agent() {
        return Optional.ofNullable(agent);
    }

    void startAgent() {
        if (agent == null) {
            agent = new SimulatedAgent(world, time, this, ++incarnation);
        }
    }

    /** Ends the agent and its tests, and starts it again later, as a service manager would. */
    void killAgent(String how, boolean hostToo) {
        if (agent == null) {
            return;
        }
        time.note(how, name);
        agent.die();
        agent = null;
        disk.tear();
        for (SimulatedBoard board : boards.values()) {
            board.abused |= board.user != null && !board.user.equals(SimulatedWork.RECOVERY);
            board.wedged |= board.user != null && time.chance(0.5);
            board.user = null;
            if (hostToo) {
                board.holder = 0;
            }
        }
        if (hostToo) {
            disk.losePower();
        }
        time.after(world.calm() ? 1000 : time.oneOf(List.of(200, 3000, 25_000, 70_000)), this::startAgent);
    }
}
