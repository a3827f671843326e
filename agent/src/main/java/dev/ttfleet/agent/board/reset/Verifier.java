package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.discovery.Heartbeats;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.state.BoardRecord.Cause;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Recovery.Failure;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds out whether boards work, since a reset's exit code does not say. */
public final class Verifier {
    private final Sysfs sysfs;
    private final Tools tools;
    private final AgentConfig.Resets rules;
    private final DriverTimeouts timeouts;

    public Verifier(Sysfs sysfs, Tools tools, AgentConfig.Resets rules, DriverTimeouts timeouts) {
        this.sysfs = sysfs;
        this.tools = tools;
        this.rules = rules;
        this.timeouts = timeouts;
    }

    /** Waits for every chip to show a pulse, and then runs the health check on each board that has one. */
    Map<String, Failure> verify(List<Card> cards, Log log) {
        Map<String, String> silent = silent(cards, timeouts.pulse());
        var failures = new HashMap<String, Failure>();
        for (Card card : cards) {
            String fault = silent.get(card.id());
            Optional<Failure> failure =
                    fault == null ? healthCheck(card, log) : Optional.of(new Failure(Cause.SILENT, fault, false));
            failure.ifPresent(it -> failures.put(card.id(), it));
        }
        return failures;
    }

    /** Waits for every chip to show its serial and a moving heartbeat. Says, by board id, what is wrong with the rest. */
    public Map<String, String> silent(List<Card> cards, Duration limit) {
        var firstBeats = new HashMap<String, String>();
        var silent = new HashMap<String, String>();
        var waiting = new ArrayList<>(cards);
        DriverTimeouts.await(limit, Duration.ofMillis(50), () -> {
            waiting.removeIf(card -> {
                Optional<String> fault = silence(card, firstBeats);
                silent.compute(card.id(), (id, old) -> fault.orElse(null));
                return fault.isEmpty() || card.pci().stream().anyMatch(sysfs::offBus);
            });
            return waiting.isEmpty();
        });
        return silent;
    }

    private Optional<String> silence(Card card, Map<String, String> firstBeats) {
        List<String> faults = card.pci().stream()
                .flatMap(pci -> silence(pci, card, firstBeats).stream())
                .toList();
        return faults.stream().findFirst().or(card::missingChip);
    }

    private Optional<String> silence(String pci, Card card, Map<String, String> firstBeats) {
        if (sysfs.node(pci).isEmpty()) {
            return Optional.of("the driver no longer shows the chip at " + pci);
        }
        boolean named = !sysfs.owes(card, pci, "tt_serial")
                || sysfs.serial(pci).equals(Optional.of(card.board().serial()));
        boolean beats = !sysfs.owes(card, pci, "tt_heartbeat")
                || sysfs.heartbeat(pci)
                        .filter(beat -> !beat.equals(firstBeats.computeIfAbsent(pci, it -> beat)))
                        .isPresent();
        if (sysfs.offBus(pci) || (!sysfs.offers(pci, "tt_serial") && sysfs.configurationIsBlank(pci))) {
            return Optional.of(Heartbeats.offBus(pci));
        }
        if (!named) {
            return Optional.of("the chip at " + pci + " does not show the board's serial");
        }
        // A chip that is renumbered between two looks seems to offer nothing.
        return beats && sysfs.node(pci).isPresent() ? Optional.empty() : Optional.of(Heartbeats.stopped(pci));
    }

    private Optional<Failure> healthCheck(Card card, Log log) {
        String command = rules.healthCheck();
        if (command == null) {
            return Optional.empty();
        }
        log.note("running the health check on board " + card.id());
        String problem;
        try {
            Exit exit = tools.shell(command, ResetTarget.lookUp(sysfs, List.of(card)), rules.checkTimeout(), log::line);
            DriverTimeouts.await(
                    timeouts.release(),
                    Duration.ofMillis(10),
                    () -> sysfs.holders(card).isEmpty());
            if (exit.succeeded()) {
                return Optional.empty();
            }
            problem = Tools.failure(exit, rules.checkTimeout());
        } catch (IOException e) {
            problem = "could not start: " + e.getMessage();
        }
        return Optional.of(new Failure(Cause.WEDGED, "the health check " + problem, false));
    }
}
