package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.discovery.CardLocks;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery;
import dev.ttfleet.agent.board.state.Recovery.Failure;
import dev.ttfleet.agent.board.state.Recovery.Member;
import dev.ttfleet.agent.board.state.Recovery.Report;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries out a recovery: sees that nobody holds the boards, runs the triage, resets, and verifies. */
public final class Resetter {
    private static final Pattern NOT_RESET = Pattern.compile(
            "Reset failed|Reset IOCTL failed|Reset error!|Sending reset ioctl to device .* failed|Error accessing board at PCI index|Post-reset actions did not complete");
    /** The reset itself was done. The card at fault may be another group's, if tt-smi could see any. */
    private static final String REDISCOVERY = "Error when re-initializing chips";

    private final Sysfs sysfs;
    private final Tools tools;
    private final TtSmi smi;
    private final CardLocks cardLocks;
    private final Verifier verifier;
    private final AgentConfig.Resets rules;

    public Resetter(
            Sysfs sysfs, Tools tools, TtSmi smi, CardLocks cardLocks, AgentConfig config, DriverTimeouts timeouts) {
        this.sysfs = sysfs;
        this.tools = tools;
        this.smi = smi;
        this.cardLocks = cardLocks;
        this.rules = config.resets();
        this.verifier = new Verifier(sysfs, tools, rules, timeouts);
    }

    /** What stands between the boards and their verification. Both fields are empty after a clean reset. */
    private record Attempted(
            Map<String, Set<Long>> holders, @Nullable Failure doubt) {
        static final Attempted CLEAN = new Attempted(Map.of(), null);

        static Attempted doubting(String reason, boolean hopeless) {
            return new Attempted(Map.of(), new Failure(Cause.WEDGED, reason, hopeless));
        }
    }

    public Map<String, Set<Long>> holders(Recovery recovery) {
        return sysfs.holdersOf(recovery.members().stream().map(Member::card).toList());
    }

    public Report recover(Recovery recovery, Log log) {
        Attempted attempted = Attempted.CLEAN;
        if (recovery.reset()) {
            recovery.members().forEach(member -> triage(member, log));
            List<String> pci = recovery.members().stream()
                    .flatMap(member -> member.card().pci().stream())
                    .toList();
            attempted = cardLocks.resetting(pci, () -> reset(recovery, log));
        }
        if (!attempted.holders().isEmpty()) {
            log.note("not reset, because of these holders: " + attempted.holders());
            return Report.deferred(attempted.holders());
        }
        List<Member> members =
                recovery.members().stream().filter(Member::verify).toList();
        var failures =
                new TreeMap<>(verifier.verify(members.stream().map(Member::card).toList(), log));
        for (Member member : members) {
            // A wedged board has a heartbeat too, so only a real test can make up for a reset that went wrong.
            if (attempted.doubt() != null && member.damage() != null && rules.healthCheck() == null) {
                failures.putIfAbsent(member.card().id(), attempted.doubt());
            }
            Failure failure = failures.get(member.card().id());
            log.note("board " + member.card().id()
                    + (failure == null ? " is verified" : " failed: " + failure.reason()));
        }
        return Report.done(failures);
    }

    private void triage(Member member, Log log) {
        if (member.damage() == null) {
            return;
        }
        log.note("recovering board " + member.card().id() + ": "
                + member.damage().why());
        if (member.damage().hung()
                && rules.triage() != null
                && member.card().pci().stream().noneMatch(sysfs::offBus)) {
            log.note("running the triage command");
            try {
                Exit exit = tools.shell(
                        rules.triage(),
                        ResetTarget.lookUp(sysfs, List.of(member.card())),
                        rules.checkTimeout(),
                        log::line);
                if (!exit.succeeded()) {
                    log.note("the triage command " + Tools.failure(exit, rules.checkTimeout()));
                }
            } catch (IOException e) {
                log.note("the triage command could not start: " + e.getMessage());
            }
            DriverTimeouts.await(
                    Duration.ofSeconds(2),
                    Duration.ofMillis(10),
                    () -> sysfs.holders(member.card()).isEmpty());
        }
    }

    private Attempted reset(Recovery recovery, Log log) {
        if (sysfs.onArm() && rules.command() == null) {
            log.note("tt-smi cannot reset cards on an ARM host");
            // An operator's order to reset is taken to mean that the host has been rebooted.
            return recovery.ordered()
                    ? Attempted.CLEAN
                    : Attempted.doubting(
                            "tt-smi cannot reset cards on an ARM host; reboot it, then run ttfleet boards reset", true);
        }
        // tt-smi gives up on a whole target that has a dead chip in it.
        List<Card> cards = recovery.members().stream()
                .filter(member ->
                        member.verify() || member.card().pci().stream().noneMatch(sysfs::offBus))
                .map(Member::card)
                .toList();
        var complaint = new AtomicReference<String>();
        var rediscovery = new AtomicBoolean();
        Consumer<String> lines = line -> {
            log.line(line);
            rediscovery.compareAndSet(false, line.contains(REDISCOVERY));
            if (NOT_RESET.matcher(line).find()) {
                complaint.compareAndSet(null, line.strip());
            }
        };
        try {
            // All that is slow comes first, so that the look-up and the holders are as fresh as can be.
            tools.awaitResets(rules.timeout());
            Version version = rules.command() == null ? smi.version() : null;
            if (version != null
                    && !version.atLeast(TtSmi.CONFINED)
                    && sysfs.own().othersCanBeOpened()) {
                return Attempted.doubting(
                        "its owner must reset it, as tt-smi " + version
                                + " would open boards that are not this agent's",
                        true);
            }
            ResetTarget target = ResetTarget.lookUp(sysfs, cards);
            Map<String, Set<Long>> holders = holders(recovery);
            if (!holders.isEmpty()) {
                return new Attempted(holders, null);
            }
            Exit exit;
            if (version == null) {
                log.note("running the reset command");
                exit = tools.forReset().shell(Objects.requireNonNull(rules.command()), target, rules.timeout(), lines);
            } else {
                exit = smi.reset(version, target, rules.timeout(), log, lines);
            }
            target.pci().forEach(sysfs::forgive);
            if (complaint.get() != null) {
                return Attempted.doubting("the reset failed: " + complaint.get(), false);
            }
            boolean sawOthers = (version == null || !version.atLeast(TtSmi.CONFINED))
                    && !target.pci().containsAll(sysfs.nodes().keySet());
            if (rediscovery.get() && !sawOthers) {
                return Attempted.doubting("the board did not come back: " + REDISCOVERY, false);
            }
            return exit.succeeded() || (!exit.killed() && rediscovery.get())
                    ? Attempted.CLEAN
                    : Attempted.doubting("the reset " + Tools.failure(exit, rules.timeout()), false);
        } catch (IOException e) {
            log.note("not reset: " + e.getMessage());
            return Attempted.doubting("it was not reset: " + e.getMessage(), false);
        }
    }
}
