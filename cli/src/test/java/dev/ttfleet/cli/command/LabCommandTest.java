package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.FakeTerminal;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabCommandTest {
    @TempDir
    Path folder;

    /** Runs a lab until the heartbeats of the host's boards have ticked, and returns their serials. */
    private List<String> serialsOf(Path lab, String host) throws IOException {
        var terminal = new FakeTerminal();
        var stop = new StopSignal();
        var shell = new Shell(terminal.piped(), new Environment(Map.of()), () -> stop);
        var running = CompletableFuture.supplyAsync(() -> Ttfleet.run(shell, "lab", lab.toString(), host));
        var serials = new ArrayList<String>();
        try {
            await().until(() -> terminal.out().contains("is ready"));
            for (Path board : Folders.children(lab.resolve(host + "/root/sys/class/tenstorrent"))) {
                String beat = Files.readString(board.resolve("tt_heartbeat"));
                await().until(() ->
                        !Files.readString(board.resolve("tt_heartbeat")).equals(beat));
                serials.add(Files.readString(board.resolve("tt_serial")).strip());
            }
        } finally {
            stop.request();
        }
        assertThat(running.join()).isZero();
        return serials;
    }

    @Test
    void labsOnTwoHostsShareNoSerialAndALabGoesOnWhereItStopped() throws IOException {
        List<String> alpha = serialsOf(folder.resolve("one"), "alpha");
        List<String> beta = serialsOf(folder.resolve("two"), "beta");
        Path config = Files.writeString(folder.resolve("one/alpha/agent.yaml"), "max_builds: 2");

        assertThat(alpha).hasSize(2).allMatch(it -> it.matches("[0-9A-F]{16}")).doesNotContainAnyElementsOf(beta);
        assertThat(serialsOf(folder.resolve("one"), "alpha")).isEqualTo(alpha);
        assertThat(config).hasContent("max_builds: 2");
        assertThat(Ran.command(Map.of(), "lab", folder.resolve("one"), "alpha", "--boards", 3)
                        .exited(2)
                        .err())
                .contains("has 2 boards");
    }

    @Test
    void namesWithEqualStringHashesShareNoSerial() throws IOException {
        assertThat(serialsOf(folder, "an")).doesNotContainAnyElementsOf(serialsOf(folder, "c0"));
    }

    @Test
    void withNoBoardsItWritesOnlyTheSweep() throws IOException {
        Ran.command(Map.of(), "lab", folder, "--boards", 0).exited(0);

        assertThat(Folders.children(folder))
                .containsExactlyInAnyOrder(folder.resolve("untilize"), folder.resolve("untilize.yaml"));
    }

    @Test
    void itOverwritesNothingOfTheUsers() throws IOException {
        Path mine = Files.createDirectories(folder.resolve("one/alpha")).resolve("agent.yaml");
        Files.writeString(mine, "mine");
        Files.createDirectories(folder.resolve("two/untilize"));

        assertThat(Ran.command(Map.of(), "lab", folder.resolve("one"), "alpha")
                        .exited(2)
                        .err())
                .contains("is in the way");
        assertThat(Ran.command(Map.of(), "lab", folder.resolve("two"), "alpha")
                        .exited(2)
                        .err())
                .contains("is in the way");
        assertThat(Ran.command(Map.of(), "lab", folder, "../out").exited(2).err())
                .contains("not a host's name");
        assertThat(mine).hasContent("mine");
    }
}
