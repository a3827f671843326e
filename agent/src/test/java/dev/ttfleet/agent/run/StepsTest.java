package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.TensixCore;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real pytest, with a stand-in for the calls of a current ttnn. Word 0 of a core's L1 says what the test does. */
class StepsTest {
    private static final String FILES = """
    cat > ttnn.py <<'END'
    import collections, os, types
    CoreCoord = collections.namedtuple("CoreCoord", "x y")
    L1 = {}
    cluster = types.SimpleNamespace(
        write_to_core=lambda chip, x, y, address, data: L1.update({(x, y): bytearray(data)}),
        read_from_core=lambda chip, x, y, address, size: bytes(L1[x, y]))
    class MeshDevice:
        def compute_with_storage_grid_size(self): return CoreCoord(2, 1)
        def get_device_ids(self): return [0]
        def worker_core_from_logical_core(self, core): return CoreCoord(18 + core.x, 18 + core.y)
    if "TENSORS" in os.environ:
        class Tensor(bytes):
            def to_numpy(self): return memoryview(self)
    END
    cat > torch.py <<'END'
    import array, types
    seed = None
    def manual_seed(value):
        global seed
        seed = value
    default_generator = types.SimpleNamespace(manual_seed=manual_seed)
    class Tensor: pass
    def get_rng_state(): return array.array("b")
    END
    cat > test_op.py <<'END'
    import os, time, pytest, torch, ttnn
    def note(what):
        with open(os.environ["NOTES"], "a") as notes: notes.write(f"{what} ")
    note("process")
    @pytest.fixture
    def device():
        note("open")
        return ttnn.MeshDevice()
    def kernel():
        word = ttnn.L1[19, 18]
        word[4] += 1
        if word[0] == 2: time.sleep(100)
        if word[0] == 3: raise RuntimeError("no such core")
        assert word[0] != 1, "the tile is wrong"
    def test_plain(device):
        kernel()
    def test_once_for_each_device(device):
        assert not hasattr(device, "used")
        device.used = True
        kernel()
    def test_seeded(device):
        torch.manual_seed(8)
        note(torch.seed)
        assert str(torch.seed) in os.environ.get("GOOD", str(torch.seed)).split()
    def test_reads(device):
        ttnn.Tensor(bytes([ttnn.L1[19, 18][0], torch.seed])).to_numpy()

    def test_without_device():
        pass
    END
    """;

    @TempDir
    Path folder;

    @AutoClose
    private Rig rig;

    private Tree tree;
    private final List<Result> results = new ArrayList<>();

    @BeforeEach
    void prepare() throws IOException, InterruptedException {
        String python = Rig.output("python3 -c 'import pytest, sys; print(sys.executable)'");
        Rig.require(!python.isEmpty(), "python3 with pytest");
        rig = new Rig(folder);
        rig.env.putAll(Map.of("PYTHON", python, "NOTES", folder.resolve("notes").toString()));
        tree = rig.ready(Rig.tree(rig.commit("op", FILES), null));
    }

    private static Job job(String test) {
        return new Job("\"$PYTHON\" -m pytest -x test_op.py::" + test).with(it -> {
            it.runs = 2;
            it.reseed = true;
        });
    }

    private static Step step(int value, TensixCore core) {
        return new Step(0x3380, 2, List.of(new Step.Write(0, value, core)), List.of(1));
    }

    private AttemptEnd run(Job job, Step... steps) throws IOException {
        Iterator<Unit> units = Stream.of(steps)
                .map(it -> new Unit("unit", tree, List.of(), job.trial(), Fixtures.ANY_BOARD, it))
                .iterator();
        AttemptEnd last = rig.runner().run("job.0", units.next(), rig.seat("b1"), new StopRequest(), result -> {
            if (!units.hasNext()) {
                return Optional.empty();
            }
            results.add(result);
            return Optional.of(new NextUnit.Taken("job." + results.size(), units.next(), new StopRequest()));
        });
        results.add(last.result());
        return last;
    }

    private List<String> verdicts() {
        return results.stream()
                .map(it ->
                        it.runs().stream().map(run -> Json.word(run.verdict())).collect(Collectors.joining(" ")))
                .toList();
    }

    private String notes() throws IOException {
        return Files.readString(folder.resolve("notes")).strip();
    }

    @Test
    void oneProcessAndOneDeviceServeEveryStep() throws IOException {
        AttemptEnd end = run(
                job("test_plain"),
                step(0, null),
                step(1, null),
                step(1, new TensixCore(0, 0)),
                step(1, new TensixCore(1, 0)),
                step(0, null));

        assertThat(verdicts())
                .as("%s", rig.log)
                .containsExactly("pass pass", "mismatch mismatch", "pass pass", "mismatch mismatch", "pass pass");
        assertThat(notes()).isEqualTo("process open");
        assertThat(results.stream().map(it -> it.runs().get(1).metrics().get("l1.1")))
                .containsExactly(1.0, 1.0, 0.0, 1.0, 1.0);
        assertThat(rig.log).anyMatch(it -> it.startsWith("AssertionError: the tile is wrong"));
        assertThat(end.killed()).isFalse();
    }

    @Test
    void stepsEndAlthoughTheOutputIsRedirected() throws IOException {
        run(new Job(job("test_plain").command + " >/dev/null"), step(1, null), step(0, null));

        assertThat(verdicts()).containsExactly("mismatch", "pass");
    }

    @Test
    void fixturesAreMadeAnewWhereTheTestNeedsThat() throws IOException {
        run(job("test_once_for_each_device"), step(0, null), step(1, null));

        assertThat(verdicts()).containsExactly("pass pass", "mismatch mismatch");
        assertThat(notes()).isEqualTo("process open open open open open");
    }

    @Test
    void aHangCostsOnlyItsOwnStep() throws IOException {
        AttemptEnd end = run(
                job("test_plain").with(it -> {
                    it.timeout = Duration.ofSeconds(2);
                    it.startup = Duration.ofMinutes(1);
                }),
                step(0, null),
                step(2, null),
                step(0, null));

        assertThat(verdicts()).containsExactly("pass pass", "hang");
        assertThat(end.hung()).isTrue();
    }

    @Test
    void anExceptionEndsTheProcessAndTheStepGoesOnInAnother() throws IOException {
        run(job("test_plain"), step(0, null), step(3, null));

        assertThat(verdicts()).containsExactly("pass pass", "error error");
        assertThat(notes()).isEqualTo("process open process open");
    }

    @Test
    void runsAlternateBetweenTwoSeedsThatBothPass() throws IOException {
        run(job("test_seeded").with(it -> it.env.put("GOOD", "8 10")), step(0, null), step(0, null));

        assertThat(verdicts()).containsExactly("pass pass", "pass pass");
        assertThat(notes()).endsWith(" 9 10 8 10 8 10");
    }

    @Test
    void aTestThatPassesWithOneSeedAloneIsFollowedByARunThatDoesNotCount() throws IOException {
        run(job("test_seeded").with(it -> it.env.put("GOOD", "8")), step(0, null));

        assertThat(verdicts()).containsExactly("pass pass");
        assertThat(notes().replace("open ", "")).endsWith(" 11 8 9 8 9");
    }

    @Test
    void aCompiledUnitLeavesOtherDataBehindAfterEachRun() throws IOException {
        AttemptEnd end = rig.run(tree, job("test_seeded").with(it -> it.env.put("GOOD", "8")));

        assertThat(rig.verdicts(end)).containsExactly(Verdict.PASS, Verdict.PASS);
        assertThat(notes().replace("open ", "")).isEqualTo("process 8 9 8 9");
    }

    @Test
    void aTestWithNoDeviceSaysWhyItCannotTakeSteps() throws IOException {
        Result result = run(job("test_without_device"), step(0, null)).result();

        assertThat(result.outcome()).isEqualTo(Outcome.INVALID);
        assertThat(result.reason()).isEqualTo("the test gets no ttnn device from a fixture");
    }

    @Test
    void eachOfSeveralTestsLeavesOtherDataBehind() throws IOException {
        run(new Job(job("test_seeded").command + " test_op.py::test_plain"), step(0, null));

        assertThat(verdicts()).containsExactly("pass");
        assertThat(notes().replace(" open", "")).isEqualTo("process 8 8 9");
    }

    @Test
    void eachRunCanHaveItsOwnStepAndGoesOnWithItInAnotherProcess() throws IOException {
        run(
                job("test_plain").with(it -> it.runs = 5),
                new Step(
                        0x3380,
                        2,
                        List.of(),
                        List.of(),
                        Stream.of(0, 1, 3, 1, 0).map(it -> step(it, null)).toList()));

        assertThat(verdicts()).containsExactly("pass mismatch error mismatch pass");
    }

    @Test
    void aTestThatSetsNoSeedRepeatsItsOutputForEachOfTwoInputs() throws IOException {
        run(job("test_reads").with(it -> it.env.put("TENSORS", "")), step(0, null), step(0, null), step(7, null));
        List<List<Run.Digest>> digests = results.stream()
                .map(it -> it.runs().stream().map(Run::digest).toList())
                .toList();

        assertThat(digests.get(0)).extracting(Run.Digest::input).containsExactly("live0", "live1");
        assertThat(digests.get(0)).extracting(Run.Digest::hash).doesNotHaveDuplicates();
        assertThat(digests.get(1)).isEqualTo(digests.get(0));
        assertThat(digests.get(2)).doesNotContainAnyElementsOf(digests.get(0));
    }
}
