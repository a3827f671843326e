package dev.ttfleet.agent.run;

import static dev.ttfleet.common.work.Verdict.COMPILE_ERROR;
import static dev.ttfleet.common.work.Verdict.ERROR;
import static dev.ttfleet.common.work.Verdict.HANG;
import static dev.ttfleet.common.work.Verdict.MISMATCH;
import static dev.ttfleet.common.work.Verdict.NAN;
import static dev.ttfleet.common.work.Verdict.PASS;
import static dev.ttfleet.common.work.Verdict.SKIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real pytest of the python3 on PATH. */
class PytestTest {
    /** Each run does what the next word of PLAN says. The failures' texts stand in the source of every traceback. */
    private static final String TESTS = """
            import os, pathlib, time, pytest

            def note(what):
                with open(os.environ["TMPDIR"] + "/notes", "a+") as notes:
                    notes.write(what + " ")
                    notes.seek(0)
                    return notes.read().split().count(what)

            @pytest.fixture(scope="session")
            def device():
                note("open")
                if os.environ["PLAN"] == "stalled": time.sleep(100)
                if os.environ["PLAN"] == "wedged":
                    raise RuntimeError("Device 0: Timeout (10000 ms) waiting for physical cores to finish: 1-1.\\n"
                                       "Device 0 init: failed to initialize FW! Try resetting the board.")

            @pytest.fixture
            def tensor():
                note("tensor")

            @pytest.mark.parametrize("width", [32, 131072])
            def test_wide(device, tensor, width):
                assert width == 131072
                run = note("run")
                print(f"latency: {run}")
                plan = os.environ["PLAN"].split()
                step = plan[min(run, len(plan)) - 1]
                if step == "hang": raise RuntimeError("Device 0: Timeout (5000 ms) waiting for physical cores to finish")
                if step == "nan": raise AssertionError("Calculated tensor contains non-finite values")
                if step == "compile": raise RuntimeError("trisc1 build failed. Log: oops")
                if step == "throw": raise RuntimeError("TT_THROW @ /src/llrt.cpp:9: tt::exception\\ninfo:\\nNo such core\\nbacktrace:")
                if step == "unsupported": os.write(1, b"[7] ERROR: UnsupportedFunctionality: sfpload\\n"); os._exit(1)
                if step == "stray": print("Timeout detected")
                if step == "skip": pytest.skip("needs two chips")
                if step == "crash": os._exit(139)
                if step == "silent": print("last words", flush=True); time.sleep(100)
                if step == "abort": os.write(2, b"TIMEOUT: device timeout, potential hang detected\\n"); os.kill(os.getpid(), 6)
                if step == "slow": time.sleep(0.05)
                assert step != "mismatch", 0.98

            class TestFresh:
                def test_instance(self):
                    assert not hasattr(self, "seen")
                    self.seen = True

            def test_skipped():
                pytest.skip("never runs")

            def test_environment():
                import mine
                assert "ttfleet" not in os.environ.get("PYTEST_PLUGINS", "")
            """;

    private static final String WIDE = "\"$PYTHON\" -m pytest 'test_op.py::test_wide[131072]'";
    private static String python;
    private Rig rig;
    private Tree tree;

    @BeforeAll
    static void findPytest() throws Exception {
        python = Rig.output("python3 -c 'import pytest, sys; print(sys.executable)'");
        Rig.require(!python.isEmpty(), "pytest");
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        rig = new Rig(folder);
        rig.env.putAll(Map.of("PYTHON", python, "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1"));
        tree = rig.ready(Rig.tree(
                rig.commit("op", "mkdir lib; echo > lib/mine.py; cat > test_op.py <<'END'\n" + TESTS + "END"), null));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private Path notes() {
        return rig.folder.resolve("agent data/work/tmp/b1/notes");
    }

    private Job job(String command, int runs, String plan) throws IOException {
        Files.deleteIfExists(notes());
        return new Job(command).with(it -> it.runs = runs).with(it -> it.env.put("PLAN", plan));
    }

    @Test
    void listsEachTestsOwnVerdictEvenOfOneThatCrashed() throws Exception {
        Job job = job("\"$PYTHON\" -m pytest -k 'wide or skipped'", 2, "mismatch crash");
        job.capture = new Capture(
                Map.of(), false, false, new Products(List.of(), List.of(), List.of(), true, Products.Cpu.ANY));
        List<Run> runs = rig.run(tree, job).result().runs();
        assertThat(runs.get(0).tests())
                .hasSize(3)
                .containsEntry("test_op.py::test_wide[131072]", MISMATCH)
                .containsEntry("test_op.py::test_skipped", Verdict.SKIP);
        assertThat(runs.get(1).tests()).hasSize(2).containsEntry("test_op.py::test_wide[131072]", Verdict.ERROR);
    }

    @Test
    void repeatsAnExactNodeIdInOneProcessCapturedOrNot() throws Exception {
        for (String flag : List.of("", " -s -rA")) {
            Job job = job(WIDE + flag, 4, "pass mismatch stray nan pass");
            job.warmup = 1;
            job.capture = new Capture(Map.of("latency", "latency: (\\d+)"), false, false, Products.NONE);
            AttemptEnd ran = rig.run(tree, job);
            assertThat(rig.verdicts(ran)).containsExactly(MISMATCH, PASS, NAN, PASS);
            assertThat(ran.result().runs())
                    .extracting(run -> run.metrics().get("latency"))
                    .containsExactly(2.0, 3.0, 4.0, 5.0);
            assertThat(ran.killed()).isFalse();
            assertThat(notes()).hasContent("open " + "tensor run ".repeat(5));
        }
    }

    @Test
    void aRunIsOnePassOverAllTestsAndKeepsTheUsersSettings() throws Exception {
        Job job = job("sh -c '\"$PYTHON\" -m pytest | tail -1'", 3, "pass mismatch pass");
        job.setup = "export PYTHONPATH=$PWD/lib PYTEST_ADDOPTS=\"-k 'not 32'\"";
        assertThat(rig.verdicts(rig.run(tree, job))).as("%s", rig.log).containsExactly(PASS, MISMATCH, PASS);
    }

    @Test
    void theFirstHangEndsTheUnit() throws Exception {
        AttemptEnd ran = rig.run(tree, job(WIDE, 10, "pass hang silent"));
        assertThat(rig.verdicts(ran)).containsExactly(PASS, HANG);
        assertThat(ran.killed() && ran.hung()).isTrue();
    }

    @Test
    void aKillLosesNeitherVerdictsNorCapturedOutput() throws Exception {
        Job job = job(WIDE, 10, "mismatch silent");
        job.timeout = Duration.ofSeconds(1);
        job.startup = Duration.ofMinutes(1);
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(MISMATCH, HANG);
        assertThat(rig.log).contains("last words");
    }

    @Test
    void goesOnInANewProcessAfterACrashOrAnExitAtTheFirstFailure() throws Exception {
        assertThat(rig.verdicts(rig.run(tree, job(WIDE + " -x", 5, "pass crash pass mismatch pass"))))
                .containsExactly(PASS, ERROR, PASS, MISMATCH, PASS);
    }

    @Test
    void aRunThatASecondSessionNeverMadeHasNotPassed() throws Exception {
        Job job = job("\"$PYTHON\" -m pytest -k Fresh && " + WIDE + " -x", 3, "pass mismatch mismatch");
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(PASS, MISMATCH, MISMATCH);
    }

    @Test
    void aSkipOrACompileErrorEndsTheUnitWithNoReset() throws Exception {
        for (var row : Map.of("skip", SKIP, "compile", COMPILE_ERROR).entrySet()) {
            AttemptEnd ran = rig.run(tree, job(WIDE, 10, row.getKey()));
            assertThat(rig.verdicts(ran)).containsExactly(row.getValue());
            assertThat(ran.killed()).isFalse();
        }
    }

    @Test
    void faultsAreNoVerdicts() throws Exception {
        AttemptEnd wedged = rig.run(tree, job(WIDE, 10, "wedged"));
        assertThat(wedged.result().outcome()).isEqualTo(Outcome.BOARD_FAULT);
        assertThat(wedged.killed() && !wedged.hung()).isTrue();
        Result absent = rig.run(tree, job("\"$PYTHON\" -m pytest test_op.py::absent | cat", 10, "pass"))
                .result();
        assertThat(absent.outcome()).isEqualTo(Outcome.HOST_FAULT);
        assertThat(absent.reason()).contains("exit code 4", "absent");
        assertThat(rig.run(tree, job("env -u TT_METAL_SLOW_DISPATCH_MODE " + WIDE, 2, "pass"))
                        .result()
                        .outcome())
                .isEqualTo(Outcome.INVALID);
    }

    @Test
    void aCommandThatReplacesThePythonPathStillGetsTrueVerdicts() throws Exception {
        assertThat(rig.verdicts(rig.run(tree, job("PYTHONPATH=lib " + WIDE, 3, "mismatch skip"))))
                .containsExactly(MISMATCH, SKIP);
    }

    /** A tree with a stand-in for another plugin, as its conftest. */
    private Tree withConftest(String conftest) throws Exception {
        return rig.ready(Rig.tree(rig.commit("op", "cat > conftest.py <<'END'\n" + conftest + "END"), null));
    }

    private AttemptEnd ran(String test, String flags) throws Exception {
        Tree own = rig.ready(
                Rig.tree(rig.commit("own", "cat > test_own.py <<'END'\nimport os, pytest\n" + test + "\nEND"), null));
        return rig.run(own, new Job("\"$PYTHON\" -m pytest " + flags));
    }

    @Test
    void whateverFailsBeforeABodyIsTheBoardsForNow() throws Exception {
        String fixture = "@pytest.fixture\ndef device(): %s\ndef test_op(device): pass";
        for (String test : List.of(
                fixture.formatted("raise RuntimeError('new words')"),
                fixture.formatted("os._exit(134)"),
                "raise RuntimeError('new words')",
                "def open_device(): raise RuntimeError('new words')\ndef test_op():\n    open_device()")) {
            AttemptEnd ran = ran(test, "");
            assertThat(ran.result().outcome()).as(test).isEqualTo(Outcome.BOARD_FAULT);
            assertThat(ran.killed()).isTrue();
            assertThat(ran.result().runs()).map(Run::verdict).containsExactly(ERROR);
        }
        AttemptEnd unimported = ran("import gone", "");
        assertThat(unimported.result().reason()).startsWith(Result.NOT_IMPORTED).contains("gone");
        assertThat(unimported.killed()).isFalse();
    }

    @Test
    void aFailureIsJudgedByItsOwnBodysOutputCapturedOrNot() throws Exception {
        String tests = """
   @pytest.fixture
   def device(): print("Read unexpected run_mailbox value")
   def test_expected(): print("too large for kernel config buffer")
   def test_op(device): assert 0.9 > 0.99
   def test_later(): print("Timeout detected")""";
        for (String flag : List.of("", "-s")) {
            assertThat(rig.verdicts(ran(tests, flag))).as(flag).containsExactly(MISMATCH);
        }
    }

    @Test
    void aFailureThatTheCommandHidesIsMarkedSo() throws Exception {
        assertThat(ran("def test_op(): assert 0", "").result().runs())
                .map(Run::masked)
                .containsExactly(false);
        assertThat(rig.verdicts(ran("def test_op(): assert 0", "|| exit 125"))).containsExactly(SKIP);
        for (String body : List.of("assert 0", "os._exit(139)")) {
            assertThat(ran("def test_op(): " + body, "| cat").result().runs())
                    .map(Run::masked)
                    .containsExactly(true);
        }
    }

    @Test
    void aFailureThatAPluginRetriesStillCounts() throws Exception {
        Tree retrying = withConftest("""
                import pytest

                @pytest.hookimpl(hookwrapper=True)
                def pytest_runtest_makereport():
                    report = (yield).get_result()
                    if report.failed:
                        report.outcome = "rerun"

                def pytest_report_teststatus(report):
                    return ("rerun", "R", "RERUN") if report.outcome == "rerun" else None
                """);
        assertThat(rig.verdicts(rig.run(retrying, job(WIDE, 2, "mismatch pass"))))
                .containsExactly(MISMATCH, PASS);
    }

    @Test
    void pytestTimeoutIsOffOnlyWhileAColdCacheFills() throws Exception {
        Tree timed = withConftest("""
                import pytest

                class Spec:
                    @pytest.hookspec(firstresult=True)
                    def pytest_timeout_set_timer(item, settings): pass

                def pytest_addhooks(pluginmanager):
                    pluginmanager.add_hookspecs(Spec)

                def pytest_runtest_call(item):
                    assert item.config.hook.pytest_timeout_set_timer(item=item, settings=None), "the timer is on"
                """);
        Job job = job(WIDE, 2, "pass").with(it -> it.startup = Duration.ofMinutes(1));
        assertThat(rig.verdicts(rig.run(timed, job))).containsExactly(PASS, MISMATCH);
        assertThat(rig.verdicts(rig.run(timed, job))).containsExactly(MISMATCH, MISMATCH);
    }

    @Test
    void aHaltEndsPytestBetweenRuns() throws Exception {
        var stopRequest = new StopRequest();
        var running = rig.start(tree, job(WIDE, 10_000, "slow"), stopRequest);
        await().until(() -> Files.exists(notes()));
        stopRequest.soon();
        assertThat(running.get().result().outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(running.get().killed()).isFalse();
    }

    @Test
    void anAbortLosesNoCapturedOutputAndLeavesNoFile() throws Exception {
        AttemptEnd ran = rig.run(tree, job("ulimit -c 0; " + WIDE, 5, "pass abort"));
        assertThat(rig.verdicts(ran)).containsExactly(PASS, HANG);
        assertThat(ran.result().runs().get(1).evidence()).startsWith("TIMEOUT: device timeout");
        assertThat(rig.log).contains("latency: 2");
        assertThat(rig.folder.resolve("agent data/work/pytest")).isDirectoryNotContaining("glob:**.jsonl*");
    }

    @Test
    void aStallWhileTheBoardIsOpenedIsAHangOnlyOnABoardThatWasJustReset() throws Exception {
        Job job = job(WIDE, 2, "stalled").with(it -> it.timeout = Duration.ofSeconds(2));
        rig.holders = Set.of(0L);
        AttemptEnd doubted = rig.run(tree, job);
        assertThat(doubted.result().outcome()).isEqualTo(Outcome.BOARD_FAULT);
        assertThat(doubted.killed() && !doubted.hung()).isTrue();
        rig.justReset = true;
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(HANG);
    }

    @Test
    void theRunAfterAnUnexplainedFailureGetsANewProcess() throws Exception {
        AttemptEnd ran = rig.run(tree, job(WIDE, 4, "mismatch throw pass pass"));

        assertThat(rig.verdicts(ran)).containsExactly(MISMATCH, Verdict.ERROR, PASS, PASS);
        assertThat(ran.result().runs().get(1).evidence()).isEqualTo("RuntimeError: No such core");
        assertThat(notes()).hasContent("open tensor run tensor run open tensor run tensor run ");
    }

    /** tt-metal never returns from a second try at a kernel that it could not load. */
    @Test
    void nothingRunsInAProcessAfterItsKernelFailedToCompile() throws Exception {
        AttemptEnd ran = rig.run(tree, job(WIDE + " 'test_op.py::test_wide[32]'", 3, "compile silent"));

        assertThat(rig.verdicts(ran)).containsExactly(Verdict.COMPILE_ERROR);
        assertThat(ran.killed()).isFalse();
        assertThat(notes()).hasContent("open tensor run ");
    }

    @Test
    void whatTtsimLacksIsASkipButUndoesNoEarlierFailure() throws Exception {
        assertThat(rig.verdicts(rig.run(tree, job(WIDE, 3, "unsupported")))).containsExactly(Verdict.SKIP);
        assertThat(rig.verdicts(rig.run(tree, job("\"$PYTHON\" -m pytest -k wide", 1, "unsupported"))))
                .containsExactly(MISMATCH);
    }
}
