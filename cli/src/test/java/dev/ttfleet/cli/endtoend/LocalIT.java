package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that use a checkout on this host alone, on simulator boards whose simulator is an empty file. */
class LocalIT {
    /** A JIT and a chip in one: it compiles the reader as tt-metal would, and fails if two NOPs follow its credit. */
    private static final String TEST = """
        #!/usr/bin/env bash
        set -e
        [[ $MINE == yes && -L $TT_METAL_SIMULATOR && -n $TT_METAL_SLOW_DISPATCH_MODE && -n $TT_METAL_DISABLE_SFPLOADMACRO ]]
        grep -q BLACKHOLE "$(dirname "$TT_METAL_SIMULATOR")/soc_descriptor.yaml"
        out=$TT_METAL_CACHE/1/kernels/reader/7
        mkdir -p "$out/ncrisc" generated/inspector
        riscv64-unknown-elf-g++ -march=rv32im -mabi=ilp32 -O2 -g -nostdlib -e kernel_main -I"$PWD/hidden" "$PWD/reader.cpp" -o "$out/ncrisc/ncrisc.elf"
        printf -- '- kernel:\\n    name: reader\\n    path: %s\\n    source: reader.cpp\\n' "$out" >generated/inspector/kernels.yaml
        if ((WIDTH > 1)) && grep -q 'rept 2' reader.cpp && grep -q 'cb_push_back(); TTFLEET' hidden/credit.h; then
          echo "[9] ERROR: UndefinedBehavior: unpack: stale tile"
          exit 1
        fi
        """;

    private static final String HEADER = """
        inline void cb_push_back() { *(volatile int*)0x4000 = 1; }
        inline void noc_semaphore_inc() { *(volatile int*)0x4004 = 1; }
        inline void credit() {
            cb_push_back();
            if (false) noc_semaphore_inc();
        }
        """;

    @TempDir
    Path folder;

    private Repository checkout;
    private Path simulator;
    private int commands;

    @BeforeEach
    void makeACheckout() throws IOException {
        simulator = Files.createFile(folder.resolve("libttsim_bh.so"));
        checkout = Repository.create(folder.resolve("my checkout"))
                .write("test.sh", TEST)
                .write("tt_metal/soc_descriptors/blackhole_140_arch.yaml", "arch_name: BLACKHOLE\n")
                .write("reader.cpp", "#include \"credit.h\"\nextern \"C\" void kernel_main() {\n    credit();\n}\n");
        checkout.commit("Add a reader");
    }

    private Launched start(Object... arguments) throws IOException {
        return new Launched(
                folder, checkout.folder(), "command" + commands++, Map.of("MINE", "yes", "WIDTH", "4"), arguments);
    }

    private Ran ttfleet(Object... arguments) throws IOException {
        try (Launched command = start(arguments)) {
            return command.awaitExit();
        }
    }

    @Test
    void oneCommandSweepsUncommittedWorkAndTheOthersGoOnFromIt() throws IOException {
        Prerequisite.require("the RISC-V compiler", "riscv64-unknown-elf-g++ --version");
        checkout.write("hidden/credit.h", HEADER);

        Ran sweep = ttfleet(
                        "sweep", "--local", "--simulator", simulator, "--counts", "1-2", "-n", "2", "--", "./test.sh")
                .exited(1);

        assertThat(sweep.out())
                .containsSubsequence(
                        "The test has 2 sites in 1 kernel:",
                        "reader.cpp: reader 2",
                        "4 points of 2 runs will take",
                        "Reproduced");
        assertThat(sweep.err()).containsPattern("'ttfleet replay \\S+ --local'");
        JsonNode report = ttfleet("report", "--local", "--json").exited(0).json();
        assertThat(Reports.findings(report)).containsExactly("reader credit.h:credit:cb_push_back error [2]");
        assertThat(report.at("/findings/0/evidence").asText()).contains("UndefinedBehavior: unpack: stale tile");
        assertThat(ttfleet("report", "--local").exited(0).out())
                .contains("come from ttsim", "do not carry over to a card");
        assertThat(ttfleet("logs", "--local", "--point", "reader:credit.h:credit:cb_push_back:2")
                        .exited(0)
                        .out())
                .contains("stale tile");
        assertThat(ttfleet("replay", "--local", "-n", "10", "--export", folder.resolve("case"))
                        .exited(1)
                        .out())
                .contains("reproduced");
        assertThat(new Bash(folder, Map.of())
                        .run("cd 'my checkout'; ../case/reproduce.sh")
                        .exited(2)
                        .err())
                .contains("Set TT_METAL_SIMULATOR");
        ttfleet("minimize", "--local", "--parameter", "WIDTH=4", "--export", folder.resolve("small"))
                .exited(1);
        assertThat(folder.resolve("small/reproduce.sh"))
                .content(StandardCharsets.UTF_8)
                .contains("WIDTH=2");
        assertThat(checkout.git().text("status", "--porcelain", "--ignored")).isEqualTo("?? hidden/");
    }

    @Test
    void aHangLeavesNoProcessAndAnotherTerminalCanLookMeanwhile() throws IOException {
        Path pid = folder.resolve("pid");
        try (Launched run = start(
                "run",
                "--simulator",
                simulator,
                "--timeout",
                "1h",
                "--",
                "bash",
                "-c",
                "touch written; setsid sleep 1000 & echo $! >" + pid + "; wait")) {
            Fleet.eventually("the test")
                    .failFast(() -> !run.alive())
                    .until(() -> Files.exists(pid) && Files.size(pid) > 0);
            assertThat(ttfleet("boards", "--local", "--json").exited(0).json().findValuesAsText("type"))
                    .containsOnly("ttsim");
            assertThat(ttfleet("run", "--simulator", simulator, "true")
                            .exited(3)
                            .err())
                    .contains("another --data");
        }
        Ran hung = ttfleet(
                        "run",
                        "--simulator",
                        simulator,
                        "--project",
                        Files.writeString(folder.resolve("brief.yaml"), "test: {timeout: 2s, startup: 0}"),
                        "--",
                        "bash",
                        "-c",
                        "setsid sleep 1000 & echo $! >" + pid + "; wait")
                .exited(1);

        assertThat(hung.err()).contains("hang");
        assertThat(ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                        .filter(InterruptionsIT::runs))
                .isEmpty();
        assertThat(checkout.git().text("status", "--porcelain")).isEmpty();
    }

    @Test
    void aBisectAndAJobFileRunOnSimulatorsToo() throws IOException {
        String culprit = checkout.write("broken", "").commit("Break it");
        checkout.commit("Go on");

        Ran bisect = ttfleet(
                        "bisect",
                        "--simulator",
                        simulator,
                        "-g",
                        "HEAD~2",
                        "-c",
                        "test -n \"$TT_METAL_SIMULATOR\" -a ! -e broken")
                .exited(0);
        assertThat(bisect.out()).contains(culprit.substring(0, 8));
        assertThat(ttfleet("report", "--local", "--json")
                        .json()
                        .path("simulator")
                        .asText())
                .isEqualTo("ttsim");

        Path job = Files.writeString(
                folder.resolve("job.yaml"),
                "{kind: matrix, source: {repo: my checkout}, boards: {type: p150}, test: {command: 'test -z \"$MINE\"'}}");
        ttfleet("submit", job, "--simulator", simulator).exited(0);
    }

    @Test
    void aSlipIsNamedBeforeAnythingStarts() throws IOException {
        assertThat(ttfleet("sweep", "--simulator", "absent.so", "true")
                        .exited(2)
                        .err())
                .contains("there is no simulator at");
        assertThat(ttfleet("logs", "--local").exited(2).err()).contains("no job has run with --local");
        assertThat(ttfleet("sweep", "--local", "--dry-run", "--counts", "many", "true")
                        .exited(2)
                        .err())
                .contains("sweep.counts")
                .doesNotContain("flags.json");
    }
}
