package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Connection;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.ResnetStory;
import dev.ttfleet.cli.lab.SimulatedBoard;
import dev.ttfleet.cli.lab.SimulatedBoard.Condition;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that bring their own fleet. */
class OneCommandIT {
    @TempDir
    Path folder;

    @Test
    void theDemoFindsWhatWasPlantedAndLeavesOnlyItsReport() throws IOException {
        Path scratch = Files.createDirectory(folder.resolve("it's a tmp"));
        try (var demo = new Launched(folder, "demo", Map.of("TMPDIR", scratch.toString()), "demo", "--keep")) {
            Fleet.eventually("the invitation").until(() -> demo.out().contains("Ctrl-C") || !demo.alive());
            assertThat(demo.out()).as(demo.err()).contains("simulated", "export TTFLEET_SERVER=");
            Path home = Folders.children(scratch).get(0);
            Matcher url = Pattern.compile("TTFLEET_SERVER=(\\S+)").matcher(demo.out());
            assertThat(url.find()).isTrue();
            var variables = Map.of(
                    "TTFLEET_SERVER",
                    url.group(1),
                    "TTFLEET_TOKEN",
                    Connection.tokenIn(home.resolve("lab/data/coordinator/admin.token")));
            JsonNode bisect =
                    Ran.command(variables, "report", "last", "--json").exited(0).json();
            assertThat(bisect.at("/chain/2/subject").asText()).isEqualTo(ResnetStory.CULPRIT);
            assertThat(demo.out()).contains("Accumulate matmul partials in bfloat16");
            String sweep = Ran.command(variables, "jobs", "--json")
                    .exited(0)
                    .json()
                    .at("/2/id")
                    .asText();
            assertThat(Reports.findings(Ran.command(variables, "report", sweep, "--json")
                            .exited(0)
                            .json()))
                    .containsExactlyInAnyOrder("math after_dest_wait mismatch [5,6]", "reader after_reserve hang [8]");

            Ran.command(variables, "submit", home.resolve("lab/untilize.yaml")).exited(0);
            List<ProcessHandle> children = Fleet.eventually("tests to run")
                    .until(() -> demo.handle().descendants().toList(), it -> it.size() > 2);
            demo.sigterm();

            assertThat(demo.awaitExit().exited(0).out())
                    .contains("Report: " + home.resolve("reports/untilize-wide/perturb_report.md"));
            Fleet.eventually("every child to be gone")
                    .until(() -> children.stream().noneMatch(InterruptionsIT::runs));
            assertThat(Folders.children(home)).containsExactly(home.resolve("reports"));
        }
    }

    @Test
    void stoppingLocalCancelsItsJobAndLeavesTheBoardUsable() throws IOException {
        JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("test", "{command: 'source \"$SIMULATED_HOST/device.sh\"; open_device; hang_silently'}")
                .saveIn(folder);
        try (var lab = new Lab(folder.resolve("hosts"))) {
            SimulatedHost host = lab.addHost("desk", Card.N300, 1, "6.2.1");
            SimulatedBoard board = host.boards().get(0);

            try (var submit = new Launched(
                    folder, "submit", Map.of(), "submit", "job.yaml", "--local", "--config", host.agentConfig())) {
                Fleet.eventually("the hang").failFast(() -> !submit.alive()).until(() -> board.is(Condition.WEDGED));
                submit.sigterm();
                submit.awaitExit().exited(130);
            }
            assertThat(board.holders()).isEmpty();
            assertThat(board.is(Condition.WEDGED)).isFalse();
        }
    }

    @Test
    void localRunsOnThisHostsBoards() throws IOException {
        JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("test", "{command: tests/test_untilize.sh, runs: 6}")
                .sweepingMath("0,5", "start, late")
                .saveIn(folder);
        try (var lab = new Lab(folder.resolve("hosts"))) {
            SimulatedHost host = lab.addHost("desk", Card.P150A, 1, "6.2.1");

            try (var submit = new Launched(
                    folder,
                    "submit",
                    Map.of(),
                    "submit",
                    "job.yaml",
                    "--local",
                    "--config",
                    host.agentConfig(),
                    "--json")) {
                JsonNode last = submit.awaitExit().exited(1).json();
                assertThat(last.path("outcome").asText()).isEqualTo("reproduced");
                assertThat(Path.of(last.path("report").asText()))
                        .startsWith(folder.resolve("state"))
                        .content(StandardCharsets.UTF_8)
                        .contains(host.boards().get(0).serial());
            }
            assertThat(LabControls.misuse(host)).isEmpty();
        }
    }
}
