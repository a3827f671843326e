package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps of kernels that have no hooks of their own. The test looks for ttfleet's in the text that the agent wrote. */
@ExtendWith(SharedFleet.class)
class FollowUpsIT {
    private static final String COMPUTE = "void kernel_main() {\n    untilize();\n    check();\n    the_rest();\n}\n";
    private static final String TEST = """
            #!/usr/bin/env bash
            if [[ -v SIMULATED_HOST ]]; then source "$SIMULATED_HOST/device.sh" && open_device; fi
            math=$(<compute.cpp) reader=$(<reader.cpp)
            case $RACE in
              coarse) [[ $math == *'riscv_wait(500)'* ]] ;;
              pairs) [[ $math == *'.rept 2'* && $reader == *'.rept 1'* ]] ;;
              cores) [[ $reader == *'_x() == 1 '*'.rept 2'* ]] ;;
              "it's wide") ((WIDTH >= 8)) && [[ $math == *".rept $((WIDTH > 8 ? 2 : 3))\\\\"*'check();'* ]] ;;
            esac || exit 0
            echo 'assert_with_pcc(expected, actual)'
            echo 'AssertionError: 0.9871'
            exit 1
            """;

    @TempDir
    Path folder;

    private Repository op;

    @BeforeEach
    void makeTheOp() throws IOException {
        op = Repository.create(folder.resolve("op"))
                .write("compute.cpp", COMPUTE)
                .write("reader.cpp", "void kernel_main() {}\n")
                .write("test.sh", TEST);
        op.commit("Add the op");
    }

    private JobText sweep(String race, String keys) {
        return JobText.sweep(op)
                .without("build")
                .with("test", "{command: ./test.sh, runs: 1, env: {RACE: \"%s\"}}".formatted(race))
                .with(
                        "sweep",
                        "{counts: 1-2, %s, actors: {math: {file: compute.cpp}, reader: {file: reader.cpp}}}"
                                .formatted(keys));
    }

    private static List<String> findings(JsonNode report) {
        return report.path("findings")
                .valueStream()
                .map(it -> it.path("point").asText())
                .toList();
    }

    @Test
    void aJobEscalatesUntilSomethingReproduces(Fleet fleet) throws IOException {
        JsonNode report = fleet.report(fleet.submit(sweep("coarse", "escalate: [coarse, pairs]")));
        assertThat(findings(report)).containsExactly("math:start:cycles:500");
        assertThat(report.at("/escalations/tried")).hasToString("[\"coarse\"]");
    }

    @Test
    void aFinishedSweepIsEscalatedWithoutItsPointsRunningAgain(Fleet fleet) throws IOException {
        String clean = fleet.submit(sweep("pairs", "max_pairs: 10"));
        assertThat(fleet.report(clean).path("outcome").asText()).isEqualTo("nothing-reproduced");

        String id = fleet.ttfleet("escalate", clean, "pairs", "--json")
                .exited(1)
                .json()
                .path("id")
                .asText();
        assertThat(findings(fleet.report(id))).containsExactly("reader:start:1+math:start:2");
        assertThat(fleet.report(id).path("points")).hasSize(4 + 4);
        assertThat(fleet.api().attempts(id))
                .extracting(it -> String.valueOf(it.unit()))
                .noneMatch(it -> it.startsWith("math:start:"));
        assertThat(fleet.ttfleet("escalate", id, "pairs").exited(2).err()).contains("already tried pairs");
    }

    @Test
    void oneCoreIsComparedWithItsGuardAlone(Fleet fleet) throws IOException {
        JsonNode report =
                fleet.report(fleet.submit(sweep("cores", "escalate: cores, cores: [{x: 0, y: 0}, {x: 1, y: 0}]")));
        assertThat(findings(report)).containsExactly("reader:start:core1.0:2");
        assertThat(report.path("controls"))
                .extracting(it -> it.path("id").asText())
                .contains("reader:start:core1.0:0", "math:start:core0.0:0");
    }

    @Test
    void aHitIsReplayedMinimizedAndExported(Fleet fleet) throws IOException {
        String id = fleet.submit(sweep("it's wide", "minimize: {parameters: {WIDTH: [64, 16, 8, 4]}}"));
        assertThat(findings(fleet.report(id))).containsExactly("math:start:2");

        assertThat(fleet.ttfleet("wait", id).exited(1).err()).contains("ttfleet minimize " + id);
        assertThat(fleet.ttfleet("replay", id, "math:start:2", "-n", 5, "--export", folder.resolve("whole"))
                        .exited(1)
                        .out())
                .contains("mismatch in 5/5");
        assertThat(fleet.ttfleet("replay", "last", "math:strat:2").exited(2).err())
                .contains("did you mean math:start:2");
        assertThat(reproduce("whole")).contains("3 of 3 runs failed");

        Path cut = Files.writeString(
                folder.resolve("cut.patch"),
                "--- a/compute.cpp\n+++ b/compute.cpp\n@@ -3,3 +3,2 @@\n     check();\n-    the_rest();\n }\n");
        assertThat(fleet.ttfleet("minimize", "last", "--patch", cut, "--export", folder.resolve("small"))
                        .exited(1)
                        .out())
                .contains("WIDTH=8, " + cut + ", count 3");
        assertThat(folder.resolve("small/delay.patch")).content().contains("-    the_rest();", ".rept 3");
        assertThat(reproduce("small")).contains("3 of 3 runs failed");
    }

    /** Runs an export in the user's own checkout, which it must leave as it was. */
    private String reproduce(String export) throws IOException {
        var script = new ProcessBuilder(
                        folder.resolve(export).resolve("reproduce.sh").toString())
                .directory(op.folder().toFile())
                .redirectErrorStream(true);
        script.environment().put("RUNS", "3");
        Process process = script.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(1);
        assertThat(op.git().text("status", "--porcelain")).isEmpty();
        return output;
    }
}
