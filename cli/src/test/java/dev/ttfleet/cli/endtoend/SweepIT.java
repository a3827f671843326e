package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.SimulatedBoard.Condition;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class SweepIT {
    @TempDir
    Path folder;

    @Test
    void twoAgentsFindThePlantedRaceAndHang(Fleet fleet) throws IOException {
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        JobText.sweep(op)
                .with("test", "{command: tests/test_untilize.sh, runs: 6}")
                .with(
                        "sweep",
                        "{counts: '0,4-8', hooks: manual, actors: {math: {file: kernels/compute.cpp, positions: [start, late]},"
                                + " reader: {file: kernels/reader.cpp, positions: [start, late]}}}")
                .saveIn(folder);

        try (var submit = new Launched(folder, "submit", fleet.variables(), "submit", "job.yaml", "--out", "reports")) {
            assertThat(submit.awaitExit().exited(1).out())
                    .contains("reproduced", "Report: " + folder.resolve("reports/perturb_report.md"))
                    .doesNotContain("\033");
        }

        JsonNode report = fleet.ttfleet("report", "last", "--json").exited(0).json();
        assertThat(Reports.findings(report))
                .containsExactlyInAnyOrder("math late mismatch [5,6]", "reader late hang [8]");
        assertThat(fleet.api().attempts("last").stream()
                        .filter(it -> it.unit() != null)
                        .map(it -> it.host()))
                .contains("alpha", "beta");
        assertThat(folder.resolve("reports/perturb_report.md"))
                .content(StandardCharsets.UTF_8)
                .containsIgnoringCase("simulated")
                .isEqualTo(fleet.ttfleet("report").out());
        assertThat(Folders.children(folder.resolve("reports")))
                .hasSameSizeAs(fleet.api().job("last").status().reportFiles().values());
        assertThat(op.git().text("status", "--porcelain", "--ignored")).isEmpty();
        Fleet.eventually("the hung boards to be reset")
                .until(() -> fleet.lab().boards().stream().noneMatch(it -> it.is(Condition.WEDGED)));
    }

    @Test
    void agentsGetSubmodulesThatOnlyTheCoordinatorCanRead(Fleet fleet) throws IOException {
        String pinned = Repository.create(fleet.privateFolder().resolve("llk"))
                .write("llk.h", "pinned\n")
                .commit("Add the header");
        new Repository(fleet.privateFolder().resolve("llk"))
                .write("llk.h", "newer\n")
                .commit("Move on");
        Repository op = UntilizeStory.repository(fleet.privateFolder().resolve("op"));
        op.write(".gitmodules", "[submodule \"llk\"]\npath = third_party/llk\nurl = " + Fleet.PRIVATE_URL + "llk\n");
        Files.createDirectories(op.folder().resolve("third_party/llk"));
        op.git().run("update-index", "--add", "--cacheinfo", "160000," + pinned + ",third_party/llk");
        op.commit("Pin the LLK");
        String unreadable = "! git ls-remote " + Fleet.PRIVATE_URL;

        String job = fleet.submit(JobText.sweep(op)
                .with("source", "{repo: '" + Fleet.PRIVATE_URL + "op', ref: main}")
                .with("build", "{command: '%sop && %sllk && ./build.sh'}".formatted(unreadable, unreadable))
                .with("test", "{command: 'grep -x pinned third_party/llk/llk.h && tests/test_untilize.sh', runs: 1}"));

        Reports.assertClean(fleet.report(job), 2, 1);
    }

    @Test
    void pytestRepeatsInOneProcessAlthoughSetupOverwritesPythonPath(Fleet fleet) throws IOException {
        String python = Prerequisite.pythonWithPytest();
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        op.write("python/ttnn.py", "KERNEL = 'kernels/compute.cpp'\n")
                .write("tests/test_op.py", """
                import os
                import pytest
                import ttnn

                @pytest.mark.parametrize("width", [32, 131072])
                def test_wide(width: int) -> None:
                    with open(os.environ["RECORD"], "a") as record, open(ttnn.KERNEL) as kernel:
                        print(os.getpid(), width, "NOP_COUNT 7" in kernel.read(), file=record)
                """)
                .commit("Test with pytest");
        Path record = folder.resolve("record");

        String job = fleet.submit(JobText.sweep(op)
                .with("setup", "export PYTHONPATH=$PWD/python")
                .with("boards", "{max: 1}")
                .with(
                        "test",
                        "{command: '%s -m pytest \"tests/test_op.py::test_wide[131072]\"', env: {RECORD: '%s', PYTEST_DISABLE_PLUGIN_AUTOLOAD: 1}}"
                                .formatted(python, record))
                .sweepingMath("0,7", "start"));

        Reports.assertClean(fleet.report(job), 1, 10);
        List<String> delayed = Files.readAllLines(record).stream()
                .filter(it -> it.endsWith("True"))
                .toList();
        assertThat(delayed).hasSize(10).containsOnly(delayed.get(0)).allMatch(it -> it.contains(" 131072 "));
    }

    @Test
    void aTreeOnTheHostsIsNeverChanged(Fleet fleet) throws IOException {
        Repository op = UntilizeStory.repository(folder.resolve("op")).write("build/libttnn.so", "built by hand\n");
        Map<Path, String> before = fingerprint(op.folder());

        String job = fleet.submit(JobText.sweep(op)
                .with("source", "{path: '" + op.folder() + "'}")
                .without("build")
                .with("test", "{command: 'date > scribble && tests/test_untilize.sh', runs: 6}")
                .with("boards", "{max: 1}")
                .sweepingMath("0,5", "start, late"));

        assertThat(Reports.findings(fleet.report(job))).containsExactly("math late mismatch [5]");
        assertThat(fingerprint(op.folder())).isEqualTo(before);
    }

    /** A write, a new link and a change of mode all move a file's ctime. */
    private static Map<Path, String> fingerprint(Path tree) throws IOException {
        var files = new TreeMap<Path, String>();
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.toList()) {
                files.put(path, new TreeMap<>(Files.readAttributes(path, "unix:ctime,size,nlink")).toString());
            }
        }
        return files;
    }
}
