package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.state.Card;
import java.util.List;

/** What the doctor never tries, as it aims tt-smi at a card that is not there, or needs a real workload. */
final class ManualChecks {
    /** The last PCI address of all, at which no card sits. */
    private static final String NOWHERE = "ffff:ff:1f.7";

    private ManualChecks() {}

    static List<Diagnosis> of(String smi, List<Card> cards) {
        var neighbours = new Diagnosis.Subject("neighbours");
        boolean p300 = cards.stream().anyMatch(card -> card.board().type().startsWith("p300"));
        return List.of(
                new Diagnosis.Subject("unmatched-target")
                        .manual(
                                "Does a target that matches nothing reset every card? ttfleet takes it that it does, and never sends one",
                                "on a host that may lose all its cards, read /sys/class/tenstorrent/*/tt_heartbeat before and after "
                                        + smi + " -r " + NOWHERE
                                        + "; a count that began anew is a card that was reset"),
                p300 || cards.size() > 1
                        ? neighbours.manual(
                                "Does a test survive the reset of " + (p300 ? "the other chip of its p300, or of " : "")
                                        + "a card that is cabled to its own?",
                                "run a long test on one, and reset the other with " + smi
                                        + " -r /dev/tenstorrent/N; if the test suffers, keep them in one reset group")
                        : neighbours.skipped("the board has no neighbour"),
                new Diagnosis.Subject("error-stream")
                        .manual(
                                "Which stream do UMD's errors take when tt-smi is piped? ttfleet reads both as one",
                                "on an idle host, TT_VISIBLE_DEVICES=" + NOWHERE + " " + smi + " -s >out 2>err"));
    }
}
