package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real ttnn on ttsim, whose Wormhole library TTFLEET_TEST_TTSIM names. */
class TtsimIT {
    private static final String READER =
            "ttnn/cpp/ttnn/operations/data_movement/untilize/device/kernels/dataflow/reader_unary_start_id.cpp";

    @TempDir
    Path folder;

    @Test
    void aCreditBeforeItsDataIsFoundAndADelayThatDoesNotFitIsInvalid() throws IOException {
        RealStack stack = withEarlyCredit();
        Path project = Files.writeString(
                folder.resolve("project.yaml"), "sweep: {sites: {keep: ['reader:*:cb_*', 'math:start']}}");

        try (var sweep = new Launched(
                folder,
                stack.checkout(),
                "sweep",
                Map.of(),
                "sweep",
                "--simulator",
                folder.resolve("wormhole"),
                "--project",
                project,
                "--out",
                folder.resolve("out"),
                "--counts",
                "100,5000",
                "--runs",
                "2",
                "--",
                stack.pytest(),
                "tests/test_untilize.py")) {
            Fleet.eventually("the sweep").atMost(RealStack.PATIENCE).until(() -> !sweep.alive());
            sweep.awaitExit().exited(1);
        }

        JsonNode report = Json.read(Files.readAllBytes(folder.resolve("out/perturb_report.json")), JsonNode.class);
        assertThat(Reports.findings(report))
                .containsExactly("reader reader_unary_start_id.cpp:kernel_main:cb_push_back mismatch [100]");
        assertThat(report.path("points")
                        .valueStream()
                        .filter(it -> it.path("actor").asText().equals("reader")
                                && it.path("count").asInt() == 5000))
                .hasSize(2)
                .allMatch(it -> it.path("reason").asText().contains("overflows limit"));
        assertThat(report.path("simulator").asText()).isEqualTo("ttsim");
    }

    private RealStack withEarlyCredit() throws IOException {
        String library = Objects.toString(System.getenv("TTFLEET_TEST_TTSIM"), "");
        assumeTrue(!library.isEmpty(), "TTFLEET_TEST_TTSIM names no libttsim.so");
        RealStack stack = RealStack.prepare(folder, library);
        Path reader = stack.checkout().resolve(READER);
        String sound = Files.readString(reader);
        String push = "        cb_push_back(cb_id_in0, 1);\n";
        String read = "        noc_async_read(noc_read_addr";
        assertThat(sound).contains(push, read);
        Files.writeString(reader, sound.replace(push, "").replace(read, push + read));
        return stack;
    }

    /** With one block and a seeded input, the stale tile is the right tile unless the seeds alternate. */
    @Test
    void liveDelaysFindTheRaceBehindStaleDataAndItsOtherSide() throws IOException {
        RealStack stack = withEarlyCredit();
        Path test = stack.checkout().resolve("tests/test_untilize.py");
        Files.writeString(test, Files.readString(test).replace("1, 1, 128, width", "1, 1, 32, width"));
        Path project = Files.writeString(folder.resolve("project.yaml"), "sweep: {sites: {keep: ['cb_*']}}");
        try (var sweep = new Launched(
                folder,
                stack.checkout(),
                "sweep",
                Map.of(),
                "sweep",
                "--simulator",
                folder.resolve("wormhole"),
                "--project",
                project,
                "--out",
                folder.resolve("out"),
                "--counts",
                "5,96-100",
                "--runs",
                "2",
                "--delays",
                "live",
                "--",
                stack.pytest(),
                "tests/test_untilize.py")) {
            Fleet.eventually("the sweep").atMost(RealStack.PATIENCE).until(() -> !sweep.alive());
            sweep.awaitExit().exited(1);
        }

        JsonNode report = Json.read(Files.readAllBytes(folder.resolve("out/perturb_report.json")), JsonNode.class);
        assertThat(Reports.findings(report))
                .containsExactly(
                        "reader reader_unary_start_id.cpp:kernel_main:cb_push_back mismatch [96,97,98,99,100]");
        assertThat(report.at("/findings/0/compiled/failures").asInt()).isEqualTo(8);
        assertThat(report.at("/findings/0/cured_by/0/position").asText()).endsWith(":cb_wait_front");
    }

    /** The simulator's compute grid is one core, and the matmul names four. */
    @Test
    void liveHooksReachKernelsOutsideTheComputeGrid() throws IOException {
        RealStack stack = withEarlyCredit();
        Path project =
                Files.writeString(folder.resolve("project.yaml"), "sweep: {sites: {keep: ['noc_semaphore_inc']}}");
        try (var sweep = new Launched(
                folder,
                stack.checkout(),
                "sweep",
                Map.of(),
                "sweep",
                "--simulator",
                folder.resolve("wormhole"),
                "--project",
                project,
                "--out",
                folder.resolve("out"),
                "--counts",
                "5",
                "--runs",
                "1",
                "--delays",
                "live",
                "--",
                stack.pytest(),
                "tests/test_ops.py",
                "-k",
                "matmul")) {
            Fleet.eventually("the sweep").atMost(RealStack.PATIENCE).until(() -> !sweep.alive());
            sweep.awaitExit().exited(0);
        }

        JsonNode points = Json.read(Files.readAllBytes(folder.resolve("out/perturb_report.json")), JsonNode.class)
                .path("points");
        assertThat(points.valueStream().filter(it -> it.path("actor").asText().contains("receiver")))
                .isNotEmpty()
                .allMatch(it -> it.path("delays").asText().equals("live"));
    }
}
