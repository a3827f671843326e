package dev.ttfleet.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.SimulatedBoard.Condition;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lab must have the real tools' traps, or an agent that passes on it proves nothing. */
class LabTest {
    @TempDir
    Path folder;

    private Lab lab;

    @BeforeEach
    void open() {
        lab = new Lab(folder);
    }

    @AfterEach
    void close() {
        lab.close();
    }

    private Ran bash(SimulatedHost host, String script) throws IOException {
        var builder = new ProcessBuilder("bash", "-c", script)
                .directory(host.folder().toFile())
                .redirectErrorStream(true);
        builder.environment().remove("TT_VISIBLE_DEVICES");
        builder.environment().put("SIMULATED_HOST", host.folder().toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Ran(process.onExit().join().exitValue(), output, "");
    }

    @Test
    void aBareNumberIsANodeToAnOldTtSmiAndARankToANewOne() throws IOException {
        SimulatedHost old = lab.addHost("old", Card.N150, 2, "3.0.38");
        SimulatedHost current = lab.addHost("new", Card.N150, 2, "6.2.1");

        bash(old, "./tt-smi -r 0").exited(0);
        bash(current, "./tt-smi -r 0").exited(0);

        assertThat(LabControls.resets(old)).containsExactly("0000:0b:00.0");
        assertThat(LabControls.resets(current)).containsExactly("0000:0a:00.0");
        assertThat(current.boards().get(0).node()).isEqualTo(3);
        assertThat(bash(old, "./tt-smi -r 0000:0a:00.0").exited(1).out()).contains("Invalid input!");
    }

    @Test
    void anUnmatchedTargetResetsEveryCard() throws IOException {
        SimulatedHost host = lab.addHost("new", Card.N150, 2, "6.2.1");

        bash(host, "./tt-smi -r /dev/tenstorrent/9").exited(0);
        assertThat(LabControls.resets(host)).isEmpty();
        bash(host, "./tt-smi -r 0000:0A:00.0").exited(0);

        assertThat(LabControls.resets(host)).hasSize(2);
        assertThat(LabControls.misuse(host)).hasSize(1);
    }

    @Test
    void aFailedResetExitsWithZero() throws IOException {
        SimulatedHost host = lab.addHost("new", Card.P150A, 1, "6.2.1");
        SimulatedBoard board = host.boards().get(0);
        String open = "TT_VISIBLE_DEVICES=" + board.pci() + "; source device.sh; open_device; ";
        assertThat(bash(host, open + "hang").exited(1).out()).contains("Timeout (5000 ms)");
        LabControls.mark(board, Condition.IGNORES_NEXT_RESET);

        bash(host, "./tt-smi -r /dev/tenstorrent/0").exited(0);
        assertThat(bash(host, open).exited(1).out()).contains("failed to initialize FW");
        bash(host, "./tt-smi -r /dev/tenstorrent/0").exited(0);
        assertThat(bash(host, open + "nan").exited(1).out()).contains("non-finite");

        assertThat(bash(host, "./tt-smi -s").exited(0).json().findValuesAsText("board_id"))
                .containsExactly(board.serial());
        LabControls.mark(board, Condition.DIES_IN_RESET);
        bash(host, "./tt-smi -r /dev/tenstorrent/1").exited(0);
        await().until(() -> bash(host, "cat root/sys/class/tenstorrent/*/tt_heartbeat")
                .out()
                .equals("4294967295\n"));
    }

    @Test
    void theDriverForgetsAHolderThatWasKilled() throws IOException {
        SimulatedHost host = lab.addHost("new", Card.N300, 1, "6.2.1");
        SimulatedBoard board = host.boards().get(0);

        Ran killed = bash(
                host,
                "TT_VISIBLE_DEVICES=" + board.pci()
                        + "; source device.sh; open_device; grep -cx $$ root/proc/driver/tenstorrent/0/pids; kill -9 $$");

        assertThat(killed.out()).endsWith("\n1\n");
        await().until(() -> board.holders().isEmpty());
    }
}
