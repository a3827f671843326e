package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.Inspection;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Board;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The boards that an agent will find, and whether it will be able to reset them. */
final class BoardChecks {
    private static final Diagnosis.Subject BOARDS = new Diagnosis.Subject("boards");
    private static final Diagnosis.Subject RESETS = new Diagnosis.Subject("resets");
    private static final String REVIVE =
            "reset it (ttfleet boards reset, where an agent runs); if that does not help, power-cycle the host and check the card's seating and power";

    private final AgentConfig config;
    private final Inspection inspection;
    private final List<Sighting> boards;

    BoardChecks(AgentConfig config, Inspection inspection, List<Sighting> boards) {
        this.config = config;
        this.inspection = inspection;
        this.boards = boards;
    }

    /** {@code ownAgent} is the one that uses the data folder, where that is {@code named}. */
    List<Diagnosis> boards(boolean named, @Nullable String ownAgent) {
        if (inspection.nodes().isEmpty() && !config.simulators().isEmpty()) {
            int count = config.simulators().stream()
                    .mapToInt(AgentConfig.Simulator::count)
                    .sum();
            return List.of(BOARDS.ok("no card, and " + Nouns.count(count, "ttsim board")));
        }
        if (inspection.nodes().isEmpty()) {
            return List.of(
                    config.cpuSeats() == 0
                            ? BOARDS.fault(
                                    "there is none, and cpu_seats is 0, so an agent would run nothing",
                                    "add a card, or raise cpu_seats")
                            : BOARDS.warning(
                                    "there is none, so an agent would run only jobs with boards: none",
                                    "nothing, if that is meant; ttfleet lab makes simulated boards to try a fleet with"));
        }
        var checks = new ArrayList<Diagnosis>();
        boards.forEach(board -> checks.add(board(board, named, ownAgent)));
        inspection.nodes().keySet().stream()
                .filter(pci ->
                        boards.stream().noneMatch(board -> board.card().pci().contains(pci)))
                .forEach(pci -> checks.add(nameless(pci)));
        return checks;
    }

    private static Diagnosis board(Sighting seen, boolean named, @Nullable String ownAgent) {
        Board board = seen.card().board();
        String text = board.id() + ": " + board.type() + " at "
                + String.join(" and ", seen.card().pci())
                + (board.firmware() == null ? "" : ", firmware " + board.firmware());
        String lock = seen.lockedOut();
        if (seen.fault() != null) {
            return BOARDS.fault(
                    text + "; " + seen.fault(),
                    (lock == null ? "" : "see in ttfleet boards whether its agent is resetting it just now; otherwise ")
                            + REVIVE);
        }
        if (lock != null && named && (ownAgent == null || !lock.startsWith(ownAgent))) {
            return BOARDS.warning(
                    text + "; " + lock + ", and that agent has another --data",
                    "stop that agent, if this one is to have the board");
        }
        if (lock != null) {
            return BOARDS.ok(text + "; " + lock.replace(" of board " + board.serial(), ""));
        }
        return seen.holders().isEmpty()
                ? BOARDS.ok(text + "; free")
                : BOARDS.warning(
                        text + "; " + Survey.holderNames(seen.holders()) + " has it open",
                        "wait for that to end: until then an agent neither uses the board nor resets its group");
    }

    private Diagnosis nameless(String pci) {
        if (inspection.offBus(pci) || inspection.offersSerial(pci)) {
            return BOARDS.fault(
                    "the chip at " + pci
                            + (inspection.offBus(pci)
                                    ? " is off the bus (it reads as all ones)"
                                    : " does not show its serial"),
                    "power-cycle the host, and check the card's seating and power");
        }
        return BOARDS.unknown(
                "the driver does not show the serial of the chip at " + pci + ", and no tt-smi snapshot could be taken",
                "upgrade tt-kmd; or run this as root, with a working tt-smi, while no agent runs and no card is open");
    }

    List<Diagnosis> resets() {
        if (boards.isEmpty()) {
            return List.of();
        }
        AgentConfig.Resets rules = config.resets();
        List<Card> cards = boards.stream().map(Sighting::card).toList();
        List<List<Card>> groups = inspection.groups(cards);
        var troubles = new ArrayList<Diagnosis>();
        if (rules.command() == null && inspection.onArm()) {
            troubles.add(RESETS.warning(
                    "tt-smi cannot reset cards on an ARM host, so each hang quarantines a board",
                    "reboot after a hang and run ttfleet boards reset, or set reset_command"));
        }
        if (rules.command() == null && cards.stream().anyMatch(Card::inGalaxy)) {
            troubles.add(
                    RESETS.manual(
                            "a Galaxy is reset through sudo ipmitool",
                            "see that sudo -n -l ipmitool succeeds for the agent's user, and that its service may gain privileges"));
        }
        if (rules.groups().lists().isEmpty()
                && groups.size() > 1
                && cards.stream()
                                .filter(card -> card.board().type().equals("n300"))
                                .count()
                        > 1) {
            troubles.add(RESETS.warning(
                    "reset_groups: board resets each n300 alone, which breaks the links of cabled ones",
                    "unless they have no cables, list the linked boards in reset_groups, or use reset_groups: host"));
        }
        rules.groups().lists().stream()
                .flatMap(List::stream)
                .filter(serial ->
                        cards.stream().noneMatch(card -> card.board().serial().equals(serial)))
                .forEach(serial -> troubles.add(RESETS.warning(
                        "reset_groups names " + serial + ", which is not on this host",
                        "correct the serial: a board that is in no list is reset alone")));
        return RESETS.okUnless(
                troubles,
                Nouns.count(groups.size(), "reset group") + "; "
                        + (rules.healthCheck() == null
                                ? "with no health_check, a failed reset shows only in the next test"
                                : "health_check verifies each reset"));
    }
}
