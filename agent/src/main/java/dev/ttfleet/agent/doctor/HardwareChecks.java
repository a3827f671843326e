package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.Inspection;
import dev.ttfleet.agent.board.discovery.SmiChip;
import dev.ttfleet.agent.board.reset.IdleHost;
import dev.ttfleet.agent.board.reset.TtSmi;
import dev.ttfleet.agent.board.reset.Version;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.board.state.Survey.Sighting;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks that open cards. They need the whole host idle, as tt-smi beside a running test has hung hosts. */
final class HardwareChecks {
    private static final Diagnosis.Subject HARDWARE = new Diagnosis.Subject("hardware");
    private static final Diagnosis.Subject SNAPSHOT = new Diagnosis.Subject("snapshot");
    private static final Diagnosis.Subject CONFINED = new Diagnosis.Subject("snapshot-confined");

    /** Before this, a sound p100a could show its memory as untrained. */
    private static final Version READS_P100_MEMORY = new Version(5, 3, 1);

    private final AgentConfig config;
    private final Inspection inspection;
    private final List<Sighting> boards;
    private final List<Card> cards;
    private final Consumer<Diagnosis> out;

    HardwareChecks(AgentConfig config, Inspection inspection, List<Sighting> boards, Consumer<Diagnosis> out) {
        this.config = config;
        this.inspection = inspection;
        this.boards = boards;
        this.cards = boards.stream().map(Sighting::card).toList();
        this.out = out;
    }

    void run(@Nullable String board, Doctor.Consent consent, Consumer<String> log) {
        List<List<Card>> groups = inspection.groups(cards);
        List<Card> group = groups.stream()
                .filter(members -> board == null
                        || members.stream().anyMatch(card -> card.id().equalsIgnoreCase(board)))
                .findFirst()
                .orElse(null);
        if (cards.isEmpty()) {
            out.accept(HARDWARE.unknown("there is no board to try", "run this on a host with cards"));
            return;
        }
        if (group == null) {
            throw new BadInputException("--board: this host has no board " + board + "; it has "
                    + cards.stream().map(Card::id).collect(Collectors.joining(", ")));
        }
        if (boards.stream().anyMatch(it -> it.fault() != null)
                || cards.stream().mapToInt(card -> card.pci().size()).sum()
                        != inspection.nodes().size()) {
            out.accept(HARDWARE.unknown(
                    "nothing was tried, since reading a dead chip can take the host down", "mend the boards first"));
        } else {
            try (IdleHost host = inspection.takeOver(cards)) {
                host.requireIdle();
                snapshots(host, group, groups.size());
                new TrialReset(config.resets(), host, group, inspection.onArm(), out).run(consent, log);
            } catch (IOException e) {
                out.accept(HARDWARE.unknown(
                        "no card was reset, as the host may be in use: " + e.getMessage(),
                        "stop this host's agents, wait for whatever has a card open, and run this again"));
            }
        }
        ManualChecks.of(inspection.smi().program().map(ShellWord::of).orElse("tt-smi"), cards)
                .forEach(out);
    }

    private void snapshots(IdleHost host, List<Card> group, int groups) throws IdleHost.BusyException {
        Diagnosis.Subject subject = SNAPSHOT;
        try {
            Version version = inspection.smi().version();
            compare(host.snapshot(), cards, version).forEach(out);
            subject = CONFINED;
            if (!version.atLeast(TtSmi.CONFINED)) {
                out.accept(CONFINED.skipped("an agent does not count on that before tt-smi " + TtSmi.CONFINED));
            } else if (groups < 2) {
                out.accept(CONFINED.skipped("the host is one reset group"));
            } else {
                out.accept(confined(host.snapshotOf(group), group));
            }
        } catch (IdleHost.BusyException e) {
            throw e;
        } catch (IOException e) {
            out.accept(subject.fault(
                    String.valueOf(e.getMessage()),
                    subject.equals(SNAPSHOT)
                            ? "see that tt-smi -s works by hand; one card that fails to start fails it all"
                            : "use reset_groups: host, since tt-smi cannot find this group alone"));
        }
    }

    /** Sysfs shows neither memory training nor an n300's second chip. */
    static List<Diagnosis> compare(List<SmiChip> shown, List<Card> cards, Version version) {
        var troubles = new ArrayList<Diagnosis>();
        String mend = "reset the board; if that does not help, power-cycle the host";
        for (Card card : cards) {
            String type = card.board().type();
            List<SmiChip> chips = shown.stream()
                    .filter(chip -> chip.serial().equals(card.board().serial())
                            && (chip.pci() == null || card.pci().contains(chip.pci())))
                    .toList();
            int expected = type.equals("n300") ? 2 : card.pci().size();
            if (chips.size() < expected) {
                troubles.add(SNAPSHOT.fault(
                        "tt-smi shows " + chips.size() + " of the " + Nouns.count(expected, "chip") + " of board "
                                + card.id(),
                        mend));
            }
            if (chips.stream().anyMatch(chip -> !chip.memoryTrained())
                    && (version.atLeast(READS_P100_MEMORY) || !type.equals("p100a"))) {
                troubles.add(SNAPSHOT.fault("the memory of board " + card.id() + " is not trained", mend));
            }
        }
        return SNAPSHOT.okUnless(
                troubles,
                "tt-smi shows " + Nouns.count(shown.size(), "chip") + ", with the driver's serials and trained memory");
    }

    private static Diagnosis confined(List<SmiChip> shown, List<Card> group) {
        List<String> asked =
                group.stream().flatMap(card -> card.pci().stream()).sorted().toList();
        List<String> seen = shown.stream()
                .flatMap(chip -> Stream.ofNullable(chip.pci()))
                .sorted()
                .toList();
        return seen.equals(asked)
                ? CONFINED.ok("TT_VISIBLE_DEVICES keeps tt-smi to " + String.join(", ", asked))
                : CONFINED.fault(
                        "with TT_VISIBLE_DEVICES=" + String.join(",", asked) + ", tt-smi shows " + seen,
                        "use reset_groups: host, so that no test runs while tt-smi does");
    }
}
