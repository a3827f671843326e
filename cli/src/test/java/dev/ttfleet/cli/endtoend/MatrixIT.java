package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The example files, with only their repository changed, against a compiler made of shell scripts. */
@ExtendWith(SharedFleet.class)
class MatrixIT {
    @TempDir
    Path folder;

    private Repository lang;

    @BeforeEach
    void writeTheCompiler() throws IOException {
        lang = Repository.create(folder.resolve("lang"))
                .write(".gitignore", "build/\nout/\n")
                .write(
                        "build.sh",
                        "#!/bin/sh\nmkdir -p build/env && echo \"PATH=$PWD/tools:\\$PATH\" >build/env/activate\n");
    }

    private JsonNode run(Fleet fleet, String example, int exitCode) throws IOException {
        String text = Files.readString(Path.of("../examples", example)).replace("/srv/git/tt-lang", "lang");
        fleet.ttfleet("submit", Files.writeString(folder.resolve(example), text), "--out", folder.resolve("reports"))
                .exited(exitCode);
        return Json.read(Files.readAllBytes(folder.resolve("reports/matrix_report.json")), JsonNode.class);
    }

    @Test
    void barrierModesAreComparedOnUnequalBoards(Fleet fleet) throws IOException {
        lang.write("tools/python", """
                #!/usr/bin/env bash
                source "$SIMULATED_HOST/device.sh"
                open_device
                level=$((10000 + 200 * 10#${TTFLEET_BOARD: -1} + RANDOM % 10))
                [[ $* == *matmul*--use-trid-barriers=1 ]] && level=$((level * 9 / 10))
                echo "latency: $level us"
                """).commit("Add barriers by transaction id");

        JsonNode report = run(fleet, "barrier-modes.yaml", 0);

        assertThat(report.path("comparisons")
                        .valueStream()
                        .map(it -> it.path("verdict").asText()))
                .containsExactly("same", "better", "same");
        assertThat(report.at("/comparisons/1/ratio").asDouble()).isBetween(0.895, 0.905);
        assertThat(report.path("simulated").asBoolean()).isTrue();
    }

    @Test
    void shapesThatFailOnlyOnTheBranchAreListed(Fleet fleet) throws IOException {
        lang.write("tools/llvm-lit", """
                #!/usr/bin/env bash
                source "$SIMULATED_HOST/device.sh"
                open_device
                [[ -e wrong-index && $SHAPE == 2x3 && $MEMORY == dram ]] && failure='<failure/>'
                echo "<testsuite><testcase name='add.py'/><testcase name='dram.py'>$failure</testcase></testsuite>" >results.xml
                [[ -z $failure ]]
                """).commit("Add the tests");
        lang.git().run("checkout", "--quiet", "-b", "accessor-indices");
        lang.write("wrong-index", "").commit("Index accessors in another way");

        JsonNode report = run(fleet, "accessor-shapes.yaml", 1);

        assertThat(report.path("differing_tests")).singleElement().satisfies(split -> {
            assertThat(split.path("test").asText()).isEqualTo("dram.py");
            assertThat(split.at("/params/SHAPE").asText()).isEqualTo("2x3");
            assertThat(split.path("fails_on").asText()).isEqualTo("accessor-indices");
        });
    }

    @Test
    void theUnstableKernelOfACorpusIsNamedWithItsDiff(Fleet fleet) throws IOException {
        for (int n = 0; n < 101; n++) {
            lang.write("test/kernels/k" + n + ".mlir", "");
        }
        lang.write("tools/compile-kernel", """
                #!/usr/bin/env bash
                [[ -v TT_VISIBLE_DEVICES && -z $TT_VISIBLE_DEVICES ]] || exit
                buffers=24
                if [[ $1 == */k37.mlir ]]; then
                  [[ -e $TMPDIR/seen ]] && buffers=23
                  : >"$TMPDIR/seen"
                fi
                [[ -d $3 ]] || mkdir "$3"
                echo "get_buf($buffers); // $PWD" >"$3/compute.cpp"
                """).commit("Add the corpus");

        JsonNode report = run(fleet, "kernel-corpus.yaml", 1);

        assertThat(report.path("cells"))
                .hasSize(101)
                .allSatisfy(cell -> assertThat(cell.path("runs").asInt()).isEqualTo(3));
        assertThat(report.path("cells"))
                .filteredOn(cell -> cell.path("distinct_outputs").asInt() != 1)
                .singleElement()
                .satisfies(cell -> {
                    assertThat(cell.at("/params/KERNEL").asText()).isEqualTo("test/kernels/k37.mlir");
                    assertThat(cell.path("diff").asText()).contains("-get_buf(23);", "+get_buf(24);");
                });
    }
}
