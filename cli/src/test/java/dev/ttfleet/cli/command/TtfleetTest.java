package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line where no coordinator runs. */
class TtfleetTest {
    @TempDir
    Path home;

    private Ran ttfleet(Object... arguments) {
        return Ran.command(Map.of("HOME", home.toString(), "TMPDIR", home.toString()), arguments);
    }

    @Test
    void everyCommandIsListedDocumentedAndHasExamples() throws IOException {
        String overview = ttfleet("--help").exited(0).out();
        String manual =
                Files.readString(Path.of("../docs/commands.md")) + Files.readString(Path.of("../docs/bisects.md"));

        for (Class<?> command : Ttfleet.COMMANDS) {
            String name = Ttfleet.nameOf(command);
            String help = ttfleet(name, "--help").exited(0).out();
            assertThat(overview).contains("\n  " + name + " ");
            assertThat(help).contains("Examples:\n  ttfleet " + name);
            assertThat(manual).contains("`" + name);
            Pattern.compile("(?m)^ +(?:-\\w, )?(--[a-z-]+)")
                    .matcher(help)
                    .results()
                    .forEach(flag -> assertThat(manual).contains(flag.group(1)));
        }
        assertThat(ttfleet("help", "boards", "drain").exited(0).out()).contains("Usage: ttfleet boards drain");
        assertThat(ttfleet("--version").exited(0).out()).startsWith("ttfleet ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            stauts                                    | did you mean status?
            boards drian x                            | did you mean drain?
            submit job.yaml --wiat                    | did you mean --wait?
            bisect -g a -c b --treshold 5             | did you mean --threshold?
            status 1 2                                | one argument too many
            cancel                                    | JOB
            jobs                                      | TTFLEET_SERVER
            jobs --limit 0                            | --limit
            jobs --server lab:7570                    | there is no token
            submit absent.yaml                        | cannot read the job file absent.yaml
            submit job.yaml --config agent.yaml       | --local
            report --json --format csv                | two formats
            coordinator --data x --port 70000         | --port
            coordinator --data x --log-budget lots    | --log-budget
            coordinator --data x --webhook chat       | must be a URL
            boards reserve --for ever                 | --for must be a time
            agent --server http://127.0.0.1:1 --token-file t --data x --metrics all | --metrics must be a port
            agent --server lab --token-file t --data x | --server
            doctor --server http://127.0.0.1:1        | go together
            doctor --board 1                          | --hardware
            doctor --metal absent                     | not a tt-metal checkout
            doctor --bus-port 70000                   | --bus-port
            """)
    void badUsageIsExplainedAndExitsWithTwo(String line, String explanation) {
        Ran ran = ttfleet((Object[]) line.split(" ", -1)).exited(2);

        assertThat(ran.err()).startsWith("ttfleet: ").contains(explanation);
        assertThat(ran.out()).isEmpty();
    }

    @Test
    void aPatchThatIsNotUtf8IsRefusedAndNotMangled() throws IOException {
        Path patch = Files.write(home.resolve("latin.patch"), new byte[] {'+', (byte) 0xf6});

        assertThat(ttfleet("minimize", "1", "--patch", patch).exited(2).err())
                .contains("latin.patch is not UTF-8 text");
    }

    @Test
    void anAbsentCoordinatorExitsWithThree() throws IOException {
        int port;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        var variables = Map.of("TTFLEET_SERVER", "http://127.0.0.1:" + port, "TTFLEET_TOKEN", "token");

        assertThat(Ran.command(variables, "boards").exited(3).err()).contains("cannot reach the coordinator");
    }

    @Test
    void localOnAHostWithoutCardsSaysSoAtOnce() throws IOException {
        Path config = Files.writeString(home.resolve("agent.yaml"), "system_root: .");
        Path job = Files.writeString(home.resolve("job.yaml"), "kind: sweep");

        assertThat(ttfleet("submit", job, "--local", "--config", config)
                        .exited(3)
                        .err())
                .contains("is tt-kmd loaded?");
    }

    @Test
    void theExampleSweepPassesADryRunWithNoCoordinator() throws IOException {
        Repository op = UntilizeStory.repository(home.resolve("op"));
        op.git().run("branch", "untilize-nop-hooks");
        String example = Files.readString(Path.of("../examples/sweep-manual-hooks.yaml"));
        Path file = Files.writeString(home.resolve("job.yaml"), example.replace("/srv/git/tt-metal", "op"));

        assertThat(ttfleet("submit", file, "--dry-run").exited(0).out())
                .startsWith("untilize-wide (sweep) would run 1000 points.");
        assertThat(Folders.children(home)).containsExactly(home.resolve(".cache"), file, op.folder());
    }
}
