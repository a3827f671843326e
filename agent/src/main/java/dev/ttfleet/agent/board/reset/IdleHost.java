package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.discovery.BoardLocks;
import dev.ttfleet.agent.board.discovery.SmiChip;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.log.Log;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All of a host's cards, locked against agents. Each step first sees that no process has any of them open. */
public final class IdleHost implements AutoCloseable {
    private static final Duration LETTING_GO = Duration.ofSeconds(1);

    private final Sysfs sysfs;
    private final TtSmi smi;
    private final Resetter resetter;
    private final BoardLocks locks;

    /** A process has a card open, so nothing was done. */
    public static final class BusyException extends IOException {
        private static final long serialVersionUID = 1L;

        BusyException(Collection<Set<Long>> holders) {
            super(Survey.holderNames(
                            holders.stream().flatMap(Set::stream).distinct().toList()) + " has a card open");
        }
    }

    /** What a reset changes about a chip: its heartbeat starts again, and its node number may move. */
    public record Trace(int node, @Nullable Long heartbeat) {
        public boolean restartedSince(Trace earlier) {
            return node != earlier.node
                    || (heartbeat != null && earlier.heartbeat != null && heartbeat < earlier.heartbeat);
        }
    }

    public IdleHost(Sysfs sysfs, TtSmi smi, Resetter resetter, BoardLocks locks) {
        this.sysfs = sysfs;
        this.smi = smi;
        this.resetter = resetter;
        this.locks = locks;
    }

    public List<SmiChip> snapshot() throws IOException {
        requireIdle();
        return smi.snapshot(null);
    }

    /** A snapshot that {@code TT_VISIBLE_DEVICES} should keep to these cards. */
    public List<SmiChip> snapshotOf(List<Card> cards) throws IOException {
        requireIdle();
        return smi.snapshot(ResetTarget.lookUp(sysfs, cards));
    }

    /** Resets a group and verifies it, as an agent does. Says, by board id, why those that failed did. */
    public Map<String, String> reset(List<Card> group, Log log) throws BusyException {
        requireIdle();
        var asked = BoardRecord.Damage.of("a person asked for a trial reset");
        Recovery.Report report = resetter.recover(
                new Recovery(
                        group.stream()
                                .map(card -> new Recovery.Member(card, asked, true))
                                .toList(),
                        true,
                        false),
                log);
        if (!report.holders().isEmpty()) {
            throw new BusyException(report.holders().values());
        }
        var failures = new TreeMap<String, String>();
        report.failures().forEach((board, failure) -> failures.put(board, failure.reason()));
        return failures;
    }

    /** By PCI address, of the chips that are on the bus. */
    public Map<String, Trace> traces() {
        var traces = new TreeMap<String, Trace>();
        sysfs.nodes()
                .forEach((pci, node) -> traces.put(
                        pci,
                        new Trace(
                                node,
                                sysfs.heartbeat(pci)
                                        .filter(it -> it.matches("\\d{1,18}"))
                                        .map(Long::valueOf)
                                        .orElse(null))));
        traces.keySet().removeIf(sysfs::offBus);
        return traces;
    }

    /** The tt-smi of the step before may still be listed for a moment. */
    public void requireIdle() throws BusyException {
        if (!DriverTimeouts.await(
                LETTING_GO, Duration.ofMillis(20), () -> holders().isEmpty())) {
            throw new BusyException(holders());
        }
    }

    private Collection<Set<Long>> holders() {
        return sysfs.holders().of(sysfs.nodes().values()).values();
    }

    @Override
    public void close() {
        locks.close();
    }
}
