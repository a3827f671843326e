package dev.ttfleet.agent.board;

import dev.ttfleet.agent.board.discovery.BoardLocks;
import dev.ttfleet.agent.board.discovery.BoardScanner;
import dev.ttfleet.agent.board.discovery.CardLocks;
import dev.ttfleet.agent.board.discovery.Claims;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.reset.DriverTimeouts;
import dev.ttfleet.agent.board.reset.IdleHost;
import dev.ttfleet.agent.board.reset.Resetter;
import dev.ttfleet.agent.board.reset.Tools;
import dev.ttfleet.agent.board.reset.TtSmi;
import dev.ttfleet.agent.board.reset.Verifier;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.HostBoards;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.process.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * The host's cards as an agent would find them, for someone who is no agent. It takes no lock, so it is safe beside
 * one. For one thread.
 */
public final class Inspection {
    /** A heartbeat moves about ten times a second. */
    private static final Duration PULSE = Duration.ofSeconds(2);

    private final AgentConfig config;
    private final Sysfs sysfs;
    private final Tools tools;
    private final TtSmi smi;
    private final BoardLocks locks;
    private final CardLocks cardLocks = new CardLocks();
    private final BoardScanner scanner;

    /** {@code folder} is a scratch folder, and {@code environment} what the agent's own would be. */
    public Inspection(
            String host, AgentConfig config, Path folder, Processes processes, Map<String, String> environment) {
        this.config = config;
        this.sysfs = new Sysfs(config.systemRoot());
        this.tools = new Tools(processes, folder, host, config, environment);
        this.smi = new TtSmi(tools, config.ttSmi());
        this.locks = new BoardLocks(config.systemRoot(), host + "'s doctor");
        this.scanner = new BoardScanner(host, config, sysfs, () -> smi.snapshot(null), new Onlooker(), cardLocks);
    }

    /** Every chip's node number, by PCI address. Reaches no chip. */
    public SortedMap<String, Integer> nodes() {
        return sysfs.nodes();
    }

    /** The boards. A sighting is {@code lockedOut} if an agent has its lock, and has a fault if it shows no pulse. */
    public List<Sighting> survey() {
        List<Sighting> seen = scanner.survey(Instant.now()).sightings();
        Map<String, String> silent = new Verifier(sysfs, tools, config.resets(), DriverTimeouts.DEFAULT)
                .silent(seen.stream().map(Sighting::card).toList(), PULSE);
        return seen.stream()
                .map(it -> new Sighting(
                        it.card(),
                        it.present(),
                        silent.getOrDefault(it.card().id(), it.fault()),
                        it.holders(),
                        it.lockedOut()))
                .toList();
    }

    /** Whether a chip that the survey has read was all ones. */
    public boolean offBus(String pci) {
        return sysfs.offBus(pci);
    }

    /** Whether the driver can tell a chip's serial, so that no snapshot is needed. */
    public boolean offersSerial(String pci) {
        return sysfs.offers(pci, "tt_serial");
    }

    public boolean onArm() {
        return sysfs.onArm();
    }

    /** Whether an agent has the lock of any board. */
    public boolean anyAgent() {
        return !locks.elsewhere().isEmpty();
    }

    public TtSmi smi() {
        return smi;
    }

    public Tools tools() {
        return tools;
    }

    /** The cards in their reset groups. */
    public List<List<Card>> groups(List<Card> cards) {
        return List.copyOf(cards.stream()
                .collect(Collectors.groupingBy(
                        HostBoards.grouping(config.resets(), cards), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /**
     * Keeps agents off all the host's cards, until the result is closed. It can be done once.
     *
     * @throws IOException if the host is not known to be idle; the message says why
     */
    public IdleHost takeOver(List<Card> cards) throws IOException {
        if (!sysfs.holders().complete()) {
            throw new IOException("this driver shows other users' processes only to root, outside any container");
        }
        // Looking first keeps a running agent from ever meeting a lock of this one's.
        Map<String, String> refused = locks.elsewhere();
        if (refused.isEmpty()) {
            refused =
                    locks.take(cards.stream().map(card -> card.board().serial()).toList());
        }
        if (!refused.isEmpty()) {
            throw new IOException(refused.values().iterator().next());
        }
        return new IdleHost(
                sysfs, smi, new Resetter(sysfs, tools, smi, cardLocks, config, DriverTimeouts.DEFAULT), locks);
    }

    private final class Onlooker implements Claims {
        @Override
        public Map<String, String> take(Collection<String> serials) {
            Map<String, String> owners = locks.elsewhere();
            owners.keySet().retainAll(serials);
            return owners;
        }

        @Override
        public boolean mayOpenAll() {
            return locks.mayOpenAll() && sysfs.holders().complete();
        }
    }
}
