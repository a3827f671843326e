package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.SimulatedBoard;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class CommandsIT {
    @TempDir
    Path folder;

    private JobText sweep;

    @BeforeEach
    void makeTheOp() throws IOException {
        sweep = JobText.sweep(UntilizeStory.repository(folder.resolve("op")));
    }

    @Test
    void aCleanJobCanBeFollowedAndRead(Fleet fleet) throws IOException {
        Path file = sweep.with("name", "café")
                .with("source", "{repo: op, ref: main}")
                .saveIn(folder);
        String id = fleet.ttfleet("submit", file).exited(0).out().strip();

        Path report = Path.of(fleet.ttfleet("wait", id, "--json")
                .exited(0)
                .json()
                .path("report")
                .asText());
        assertThat(report).isRegularFile().startsWith(Path.of(fleet.variables().get("XDG_STATE_HOME")));
        assertThat(fleet.ttfleet("watch").exited(0).out())
                .contains("Job " + id + " (café) finished", "nothing-reproduced");
        assertThat(fleet.ttfleet("status", "last").exited(0).out()).contains("2/2 points");
        assertThat(fleet.ttfleet("jobs", "-n", 1).exited(0).out())
                .hasLineCount(2)
                .containsPattern(id + " +café +sweep +admin +finished");
        assertThat(fleet.ttfleet("report", id, "--format", "csv").exited(0).out())
                .hasLineCount(3);
        assertThat(fleet.ttfleet("report", id, "--format", "pdf").exited(2).err())
                .contains("pdf");
        assertThat(fleet.ttfleet("pause", id).exited(3).err()).contains("finished");

        JsonNode point = fleet.report(id).path("points").get(0);
        Fleet.eventually("the logs to arrive").untilAsserted(() -> {
            assertThat(fleet.ttfleet("logs").exited(0).out()).contains("\nBuild complete (simulated)\n");
            assertThat(fleet.ttfleet("logs", id, "--point", point.path("id").asText(), "--timestamps")
                            .exited(0)
                            .out())
                    .contains("math:start:1/")
                    .doesNotContain("math:start:2", "baseline")
                    .containsPattern("(?m)^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z test_untilize_wide PASSED$");
        });
        assertThat(fleet.ttfleet("logs", id, "--board", point.path("board").asText())
                        .exited(0)
                        .out())
                .contains("PASSED")
                .doesNotContain("Build complete");
        JsonNode build =
                fleet.ttfleet("logs", "--list", "--json").exited(0).json().get(0);
        assertThat(fleet.ttfleet("logs", "--attempt", build.path("number"), "--json")
                        .exited(0)
                        .out())
                .contains("Z\",\"text\":\"Build complete (simulated)\"}")
                .doesNotContain("PASSED");
    }

    @Test
    void aClientLoadsNothingOfTheClusterAndSpeaksUtf8InAnyLocale(Fleet fleet) throws IOException {
        var variables = new HashMap<>(fleet.variables());
        variables.put("LC_ALL", "C");
        variables.put("TTFLEET_JAVA_OPTS", "-Xlog:class+load:file=classes.txt");
        sweep.with("name", "größe").saveIn(folder);

        try (var submit = new Launched(folder, "submit", variables, "submit", "job.yaml", "--wait")) {
            assertThat(submit.awaitExit().exited(0).out()).contains("(größe) finished");
        }
        assertThat(Files.readAllLines(folder.resolve("classes.txt")))
                .anyMatch(line -> line.contains(" dev.ttfleet.cli.watch.Watch "))
                .noneMatch(line -> line.matches(".*] (io\\.vertx|io\\.netty|com\\.hazelcast|ch\\.qos)\\..*"));
    }

    @Test
    void aRefusedJobAndADryRunStoreNothing(Fleet fleet) throws IOException {
        List<String> before = fleet.api().jobs(1000).stream().map(JobReply::id).toList();
        Path file = sweep.saveIn(folder);

        assertThat(fleet.ttfleet("submit", file, "--dry-run").exited(0).out()).contains("2 points");
        assertThat(fleet.ttfleet("submit", file, "--out", file).exited(2).err()).contains("cannot write in the folder");
        Files.writeString(file, sweep.toString().replace("counts", "countz"));
        assertThat(fleet.ttfleet("submit", file, "--wait").exited(2).err())
                .contains(file + ":6:", "sweep.countz", "did you mean counts?");
        Files.writeString(file, sweep.toString().replace("ref: main", "ref: no-such-ref"));
        assertThat(fleet.ttfleet("submit", file).exited(2).err()).contains("no-such-ref");

        assertThat(fleet.api().jobs(1000).stream().map(JobReply::id).toList()).isEqualTo(before);
        assertThat(fleet.ttfleet("wait", "987654").exited(2).err()).contains("987654");
    }

    @Test
    void workThatCannotBeDoneExitsWithThree(Fleet fleet) throws IOException {
        Path file =
                sweep.with("build", "{command: 'echo no such compiler; false'}").saveIn(folder);

        assertThat(fleet.ttfleet("submit", file, "--wait").exited(3).out()).contains("build");
    }

    @Test
    void aJobSaysWhyItWaitsAndRunsOnceItCan(Fleet fleet) throws IOException {
        String picky = fleet.submit(sweep.with("boards", "{arch: blackhole}"));
        Fleet.eventually("the reason")
                .untilAsserted(
                        () -> assertThat(fleet.ttfleet("status", picky).out()).contains("queued", "blackhole"));
        assertThat(fleet.ttfleet("cancel", picky).exited(0).out()).contains("cancelled");
        fleet.ttfleet("cancel", picky).exited(0);
        fleet.ttfleet("wait", picky).exited(3);

        assertThat(fleet.ttfleet("boards", "drain", "alpha", "beta", "--json")
                        .exited(0)
                        .json()
                        .findValuesAsText("state"))
                .hasSize(4)
                .containsOnly("drained");
        String job = fleet.submit(sweep.without("boards"));
        fleet.awaitJob(
                job, "to say that the boards are drained", it -> it.message().contains("drained"));
        String board = fleet.host("beta").boards().get(0).serial();
        fleet.ttfleet("boards", "undrain", board.toUpperCase(Locale.ROOT)).exited(0);
        assertThat(fleet.report(job).path("points").findValuesAsText("board")).containsOnly(board);
    }

    @Test
    void anOperatorResetsOneBoard(Fleet fleet) throws IOException {
        SimulatedHost host = fleet.host("beta");
        SimulatedBoard board = host.boards().get(1);
        int before = LabControls.resets(host).size();

        assertThat(fleet.ttfleet("boards", "reset", board.serial(), "gamma")
                        .exited(2)
                        .err())
                .contains("gamma");
        fleet.ttfleet("boards", "reset", board.serial()).exited(0);

        Fleet.eventually("the reset").until(() -> LabControls.resets(host).size() > before);
        fleet.ready();
        assertThat(LabControls.resets(host).stream().skip(before)).containsExactly(board.pci());
        Fleet.eventually("its log")
                .until(() ->
                        fleet.ttfleet("logs", "--board", board.serial()).out().contains("Starting reset"));
    }

    @Test
    void aTokenWorksWithinItsRoleUntilItIsRevoked(Fleet fleet) throws IOException {
        Path token = Files.writeString(
                folder.resolve("token"),
                fleet.ttfleet("token", "create", "dashboard", "--role", "viewer")
                        .exited(0)
                        .out());

        assertThat(fleet.ttfleet("boards", "--token-file", token).exited(0).out())
                .hasLineCount(5);
        assertThat(fleet.ttfleet("submit", sweep.saveIn(folder), "--token-file", token)
                        .exited(3)
                        .err())
                .contains("viewer");
        assertThat(fleet.ttfleet("token", "list").exited(0).out())
                .containsPattern("dashboard +viewer")
                .doesNotContain("ttf_");
        fleet.ttfleet("token", "revoke", "dashboard").exited(0);
        assertThat(fleet.ttfleet("boards", "--token-file", token).exited(3).err())
                .contains("token");
    }
}
