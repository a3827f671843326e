package dev.ttfleet.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.agent.doctor.Doctor;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.SimulatedBoard.Condition;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks that open and reset cards. Closing the surgery fails if any of them did harm. */
class HardwareTest {
    private static final Doctor.Consent YES = question -> Optional.empty();

    @TempDir
    Path folder;

    private Surgery twoBoards(String smiVersion) throws IOException {
        return new Surgery(folder, Card.N150, 2, smiVersion);
    }

    @Test
    void aYesResetsOneGroupAndTheUnmatchedTargetIsLeftToAPerson() throws IOException {
        try (var surgery = twoBoards("6.2.1")) {
            surgery.tryHardware(surgery.board(1).serial(), YES);
            assertThat(surgery.questions)
                    .singleElement()
                    .asString()
                    .startsWith("Reset " + surgery.board(1).serial() + "?");
            assertThat(LabControls.resets(surgery.host))
                    .containsExactly(surgery.board(1).pci());
            assertThat(Stream.of("snapshot", "snapshot-confined", "reset", "reset-confined")
                            .map(surgery::said))
                    .allMatch(it -> it.startsWith("ok: "));
            assertThat(Stream.of("unmatched-target", "neighbours", "error-stream")
                            .map(surgery::said))
                    .allMatch(it -> it.startsWith("manual: "));
            surgery.lockAsAgent(1).close();
        }
    }

    @Test
    void anOldTtSmiIsGivenNodeNumbers() throws IOException {
        try (var surgery = twoBoards("3.0.38")) {
            surgery.tryHardware(null, YES);
            assertThat(LabControls.resets(surgery.host))
                    .containsExactly(surgery.board(0).pci());
            assertThat(surgery.said("snapshot-confined")).startsWith("skipped");
        }
    }

    @Test
    void nothingIsResetWithoutAYesOrBesideAnAgentOrAHolder() throws IOException {
        try (var surgery = twoBoards("6.2.1")) {
            surgery.tryHardware(null, question -> Optional.of("no"));
            assertThat(surgery.said("reset")).isEqualTo("skipped: no");
            try (var unused = surgery.lockAsAgent(1)) {
                surgery.tryHardware(null, YES);
                assertThat(surgery.said("hardware")).startsWith("unknown").contains("agent other");
            }
            surgery.hold(1);
            surgery.tryHardware(null, YES);
            assertThat(surgery.said("hardware")).startsWith("unknown").endsWith("has a card open");
            assertThat(surgery.questions).hasSize(1);
            assertThat(LabControls.resets(surgery.host)).isEmpty();
        }
    }

    @Test
    void whileItAsksAgentsAreKeptOutAndAHolderThatComesStopsTheReset() throws IOException {
        try (var surgery = twoBoards("6.2.1")) {
            surgery.tryHardware(null, question -> {
                assertThatThrownBy(() -> surgery.lockAsAgent(1)).hasMessageContaining("doctor");
                assertThatCode(() -> surgery.hold(1)).doesNotThrowAnyException();
                return Optional.empty();
            });
            assertThat(surgery.said("hardware")).endsWith("has a card open");
            assertThat(LabControls.resets(surgery.host)).isEmpty();
        }
    }

    @Test
    void aResetThatDoesNothingOrPrintsAFailureIsNotCalledGood() throws IOException {
        try (var surgery = twoBoards("6.2.1")) {
            LabControls.mark(surgery.board(0), Condition.IGNORES_NEXT_RESET);
            surgery.tryHardware(null, YES);
            assertThat(surgery.said("reset")).startsWith("warning");
            assertThat(surgery.said("reset-confined")).startsWith("unknown");
            surgery.edit("tt-smi", "printf '\\e[95m Re-init", "echo 'Reset failed.'; printf '\\e[95m Re-init");
            surgery.tryHardware(null, YES);
            assertThat(surgery.said("reset")).startsWith("fault").endsWith("Reset failed.");
        }
    }

    @Test
    void aToolThatReachesOtherCardsOrMissesAChipIsFoundOut() throws IOException {
        try (var surgery = new Surgery(folder, Card.N300, 2, "6.2.1")) {
            surgery.tryHardware(null, question -> Optional.of("no"));
            assertThat(surgery.said("snapshot")).startsWith("ok: tt-smi shows 4 chips");
            assertThat(surgery.said("resets")).startsWith("warning: reset_groups: board");
            surgery.edit("tt-smi", "n300*", "none");
            surgery.edit("tt-smi", "dram_status\\\": true", "dram_status\\\": false");
            surgery.edit("tt-smi", "${TT_VISIBLE_DEVICES-$pci}", "$pci");
            surgery.edit("tt-smi", "for pci in \"${targets[@]}\"", "for pci in \"${cards[@]}\"");
            surgery.tryHardware(null, YES);
            assertThat(surgery.said("snapshot")).contains("fault: tt-smi shows 1 of the 2 chips", "is not trained");
            assertThat(surgery.said("snapshot-confined")).startsWith("fault");
            assertThat(surgery.said("reset-confined"))
                    .isEqualTo(
                            "fault: the reset also reached " + surgery.board(1).pci());
        }
    }
}
