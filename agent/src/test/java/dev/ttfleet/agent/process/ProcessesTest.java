package dev.ttfleet.agent.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final String FAMILY = """
            sleep 100 & echo $!
            (sleep 100 & echo $!)
            (setsid sleep 100 >/dev/null 2>&1 & echo $!)
            (env -i sleep 100 & echo $!)
            (set -m; sleep 100 & echo $!)
            """;

    @TempDir
    Path data;

    private final List<String> lines = new CopyOnWriteArrayList<>();

    private Launch shell(String script) {
        return Launch.shell(script, data, HostEnvironment.filter(System.getenv(), List.of()));
    }

    private long alive() {
        // Bash may report a child that was killed just before itself.
        return lines.stream()
                .filter(line -> line.matches("\\d+"))
                .filter(pid -> ProcessTable.session(Long.parseLong(pid)) >= 0)
                .count();
    }

    private Child startFamily(Processes processes) throws IOException {
        Child child = processes.start(shell(FAMILY + "wait"), lines::add);
        await().until(() -> lines.size() == 5);
        return child;
    }

    @Test
    void givesLinesOfBothStreamsAndTheExitStatus() throws IOException {
        try (var processes = Processes.open(data, null, null)) {
            Exit exit =
                    processes.run(shell("printf 'a\\r\\n\\n\\xffb\\rc\\n'; printf d >&2; exit 7"), LONG, lines::add);
            assertThat(exit.code()).isEqualTo(7);
            assertThat(lines).containsExactly("a", "", "\uFFFDb", "c", "d");
        }
    }

    @Test
    void cutsAnEndlessLineBetweenCharacters() throws IOException {
        String line = "€".repeat(50_000);
        LineSplitter.read(new ByteArrayInputStream(line.getBytes(StandardCharsets.UTF_8)), lines::add);
        assertThat(lines).hasSize(5);
        assertThat(String.join("", lines)).isEqualTo(line);
    }

    @Test
    void killTakesTheWholeTree() throws IOException {
        try (var processes = Processes.open(data, null, null)) {
            Exit exit = startFamily(processes).finish();
            assertThat(exit.killed()).isTrue();
            assertThat(exit.survivors()).isEmpty();
            assertThat(alive()).isZero();
        }
    }

    @Test
    void nothingOutlivesACommandThatEndsByItself() throws IOException {
        try (var processes = Processes.open(data, null, null)) {
            assertThat(processes.run(shell(FAMILY), LONG, lines::add).succeeded())
                    .isTrue();
            await().until(() -> lines.size() == 5 && alive() == 0);
        }
    }

    @Test
    void closingTheLifelineKillsEverything() throws IOException {
        try (var processes = Processes.open(data, null, null)) {
            startFamily(processes);
        }
        await().until(() -> alive() == 0);
    }

    @Test
    void startKillsTheStraysOfItsOwnDataFolderOnly() throws IOException {
        try (var earlier = Processes.open(data.resolve("a"), null, null)) {
            earlier.start(shell("echo $$; exec sleep 100"), lines::add);
            await().until(() -> alive() == 1);
            Processes.open(data.resolve("b"), null, null).close();
            assertThat(alive()).isOne();
            Processes.open(data.resolve("a"), null, null).close();
            assertThat(alive()).isZero();
        }
    }

    @Test
    void stopRunsOnAKillAndForWhatADeadAgentLeft() throws IOException {
        String stop = "echo $TTFLEET_PROCESS >> ../stopped";
        try (var processes = Processes.open(data, "env INSIDE=yes", stop)) {
            processes.run(shell("echo $INSIDE").throughWrapper(), LONG, lines::add);
            assertThat(lines).containsExactly("yes");
            lines.clear();
            Launch endless = shell("echo $TTFLEET_PROCESS; sleep 100").throughWrapper();
            Child first = processes.start(endless, lines::add);
            await().until(() -> lines.size() == 1);
            first.finish();
            processes.start(endless, lines::add);
            await().until(() -> lines.size() == 2);
        }
        Processes.open(data, null, stop).close();
        assertThat(Files.readAllLines(data.resolve("stopped"))).isEqualTo(lines);
    }
}
