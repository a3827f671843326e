package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.Inspection;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.discovery.SystemFiles;
import dev.ttfleet.agent.board.reset.TtSmi;
import dev.ttfleet.agent.board.reset.Version;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The kernel driver and tt-smi. */
final class DriverChecks {
    private static final Diagnosis.Subject DRIVER = new Diagnosis.Subject("driver");
    private static final Diagnosis.Subject SMI = new Diagnosis.Subject("tt-smi");

    private static final Version LISTS_HOLDERS = new Version(2, 5, 0);
    private static final Version HAS_HEARTBEAT = new Version(2, 7, 0);
    private static final String INSTALL_SMI =
            "pip install tt-smi in a virtualenv of its own, and set tt_smi to its full path in the agent's configuration";

    private final AgentConfig config;
    private final Inspection inspection;

    DriverChecks(AgentConfig config, Inspection inspection) {
        this.config = config;
        this.inspection = inspection;
    }

    List<Diagnosis> driver() {

        Set<String> bound = inspection.nodes().keySet();
        List<String> unbound = new Sysfs(config.systemRoot()).unbound();
        String version = SystemFiles.text(config.systemRoot().resolve("sys/module/tenstorrent/version"))
                .orElse(null);
        if (version == null && bound.isEmpty() && unbound.isEmpty()) {
            return List.of(DRIVER.skipped("tt-kmd is not loaded, and the PCI bus has no Tenstorrent card"));
        }
        if (version == null) {
            return List.of(DRIVER.fault(
                    "tt-kmd is not loaded"
                            + (unbound.isEmpty() ? "" : ", and there is a card at " + String.join(", ", unbound)),
                    "sudo modprobe tenstorrent; if there is no such module, install tt-kmd for this kernel"));
        }
        var checks = new ArrayList<>(List.of(loaded(version)));
        unbound.forEach(pci -> checks.add(DRIVER.fault(
                "the card at " + pci + " has no device node",
                "sudo dmesg | grep -i tenstorrent says why the driver did not take it; lspci -k -s " + pci
                        + " shows whether another did")));
        if (bound.isEmpty() && unbound.isEmpty()) {
            checks.add(
                    DRIVER.fault(
                            "tt-kmd is loaded, but the PCI bus has no Tenstorrent card",
                            "check the cards' seating and power, and power-cycle the host; on a host without cards, sudo modprobe -r tenstorrent"));
        }
        return checks;
    }

    private static Diagnosis loaded(String text) {
        Version version = Version.parse(text).orElse(HAS_HEARTBEAT);
        return version.atLeast(HAS_HEARTBEAT)
                ? DRIVER.ok("tt-kmd " + text)
                : DRIVER.warning(
                        "tt-kmd " + text + " shows no heartbeat"
                                + (version.atLeast(LISTS_HOLDERS) ? "" : ", and no other user's hold on a card"),
                        "upgrade it to " + HAS_HEARTBEAT + " or later; until then, set a health_check");
    }

    Diagnosis smi(List<Card> cards) {
        if (inspection.nodes().isEmpty()) {
            return SMI.skipped("there is no card for it to reset");
        }
        boolean resets = config.resets().command() == null;
        if (!resets && inspection.nodes().keySet().stream().allMatch(inspection::offersSerial)) {
            return SMI.skipped("reset_command runs in its place");
        }
        Version version;
        try {
            version = inspection.smi().version();
        } catch (IOException e) {
            return SMI.fault(String.valueOf(e.getMessage()), INSTALL_SMI);
        }
        String found = version + " at " + inspection.smi().program().orElseThrow();
        Optional<String> tooOld = TtSmi.tooOld(version, cards).filter(it -> resets);
        if (tooOld.isPresent()) {
            return SMI.fault(tooOld.get(), INSTALL_SMI);
        }
        if (resets
                && !version.atLeast(TtSmi.CONFINED)
                && inspection.groups(cards).size() > 1) {
            return SMI.warning(
                    found + " opens every card after a reset, also those that are running tests",
                    "upgrade it to " + TtSmi.CONFINED + " or later, or use reset_groups: host");
        }
        return SMI.ok(
                found + (config.ttSmi() == null ? " (from PATH, which a service may not share: set tt_smi)" : ""));
    }
}
