package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Products.Cpu;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.codec.digest.DigestUtils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProductsTest {
    private static final List<String> NONE = List.of();

    private Rig rig;
    private Tree tree;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        rig = new Rig(folder);
        rig.env.put("OUTSIDE", Files.createDirectory(folder.resolve("outside")).toString());
        Files.writeString(folder.resolve("outside/mine.cpp"), "mine");
        tree = rig.ready(Rig.tree(rig.commit("lang", "mkdir out; echo tracked > out/golden.cpp"), "ln -s out latest"));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private static Job job(
            String command, int runs, List<String> outputs, List<String> junit, List<String> artefacts, Cpu cpu) {
        return new Job(command)
                .with(it -> it.runs = runs)
                .with(it -> it.capture =
                        new Capture(Map.of(), false, false, new Products(outputs, junit, artefacts, true, cpu)));
    }

    private static Job outputs(String command, int runs, String glob) {
        return job(command, runs, List.of(glob), NONE, NONE, Cpu.ANY);
    }

    @Test
    void eachRunStartsCleanAndTheTreeIsLeftAsItWas() throws IOException {
        for (Trial.Workspace where : Trial.Workspace.values()) {
            Job job = outputs(
                    "[ -z \"$(ls out)\" ] && echo new >>out/golden.cpp && echo $$ >out/pid.cpp", 2, "latest/*.cpp");
            AttemptEnd ran = rig.run(tree, job.with(it -> it.workspace = where));
            assertThat(rig.verdicts(ran)).containsExactly(Verdict.PASS, Verdict.PASS);
            List<Run> runs = ran.result().runs();
            assertThat(runs.get(0).outputs())
                    .containsEntry("latest/golden.cpp", new Run.Output(DigestUtils.sha256Hex("new\n"), "new\n"));
            assertThat(runs.get(1).outputs())
                    .containsEntry("latest/golden.cpp", new Run.Output(DigestUtils.sha256Hex("new\n"), null));
            assertThat(runs.get(0).outputsHash()).isNotEqualTo(runs.get(1).outputsHash());
            assertThat(rig.printed(tree, new Job("cat out/*"))).containsExactly("tracked");
            assertThat(rig.printed(tree, new Job("cat out/*").with(it -> it.prepare = "true")))
                    .containsExactly("tracked");
        }
    }

    @Test
    void aBoardsOwnPathsAreNoDifference() throws IOException {
        Job job = outputs("echo \"$PWD/k.py $TMPDIR\" >out/k.cpp", 1, "out/k.cpp");
        for (String board : List.of("b1", "b10")) {
            assertThat(rig.run(tree, job, board, new StopRequest())
                            .result()
                            .runs()
                            .get(0)
                            .outputs()
                            .get("out/k.cpp")
                            .text())
                    .isEqualTo("$WORKSPACE/lang/k.py $TMPDIR\n");
        }
    }

    @Test
    void textStaysWithinItsBudgetAndFilesThatDifferComeFirst() throws IOException {
        Job job = outputs(
                "for n in 1 2 3 4 5; do yes $n | head -c 262144 >out/$n; done; echo $$ >out/z; printf 'a\\0' >out/bin",
                2,
                "out/*");
        List<Run> runs = rig.run(tree, job).result().runs();
        assertThat(runs)
                .allSatisfy(run -> assertThat(run.outputs().get("out/z").text()).isNotNull());
        assertThat(runs.get(0).outputs().get("out/bin").text()).isNull();
        assertThat(runs.stream()
                        .flatMap(run -> run.outputs().values().stream())
                        .mapToInt(it -> Objects.toString(it.text(), "").length())
                        .sum())
                .isBetween(3 * OutputFiles.MAX_TEXT, OutputFiles.RESULT_BUDGET);
    }

    @Test
    void nothingOutsideTheTreeIsReadOrDeleted() throws IOException {
        for (String link : List.of("rm -r out; ln -s \"$OUTSIDE\" out", "ln -s \"$OUTSIDE/mine.cpp\" out/k.cpp")) {
            Result result = rig.run(tree, outputs(link, 2, "out/*.cpp")).result();
            assertThat(result.outcome()).isEqualTo(Outcome.INVALID);
            assertThat(result.reason()).contains("leads outside the tree");
        }
        assertThat(Folders.children(rig.folder.resolve("outside")))
                .containsExactly(rig.folder.resolve("outside/mine.cpp"));
        assertThat(rig.printed(tree, new Job("cat out/*").with(it -> it.prepare = "true")))
                .containsExactly("tracked");
    }

    @Test
    void junitFilesGiveEachTestsVerdictAndFailARunThatExitsWithZero() throws IOException {
        Job job = job("echo \"$XML\" >results.xml", 1, NONE, List.of("*.xml"), NONE, Cpu.ANY);
        job.env.put("XML", """
                <testsuites><testsuite>
                <testcase classname="lit.ttl" name="add.mlir"/>
                <testcase classname="lit.ttl" name="mul.mlir"><failure><![CDATA[<x>]]></failure></testcase>
                <testcase classname="Tile" name="Off" status="notrun" result="suppressed"/>
                <testcase classname="pack" name="pack" status="run"><system-out>error</system-out></testcase>
                <testcase name="big"><skipped message="no card"/></testcase>
                </testsuite></testsuites>""");
        Run run = rig.run(tree, job).result().runs().get(0);
        assertThat(run.verdict()).isEqualTo(Verdict.ERROR);
        assertThat(run.tests())
                .containsOnly(
                        entry("lit.ttl::add.mlir", Verdict.PASS),
                        entry("lit.ttl::mul.mlir", Verdict.ERROR),
                        entry("Tile::Off", Verdict.SKIP),
                        entry("pack", Verdict.PASS),
                        entry("big", Verdict.SKIP));

        job.env.put("XML", "<testsuite><testcase name='big'><skipped message='no card'/></testcase></testsuite>");
        assertThat(rig.run(tree, job).result().runs()).map(Run::verdict).containsExactly(Verdict.SKIP);

        Path other = Files.writeString(rig.folder.resolve("other.xml"), "<testcase name='fetched'/>");
        job.env.put("XML", "<!DOCTYPE t [<!ENTITY e SYSTEM '" + other.toUri() + "'>]><t>&e;</t>");
        run = rig.run(tree, job).result().runs().get(0);
        assertThat(run.tests()).isEmpty();
        assertThat(run.evidence()).contains("results.xml is not JUnit XML");
    }

    @Test
    void runsArePinnedToOneCpuOrToAnotherEachTime() throws IOException {
        String command = "grep Cpus_allowed_list /proc/self/status";
        assertThat(Set.copyOf(rig.printed(tree, job(command, 2, NONE, NONE, NONE, Cpu.ONE))))
                .singleElement()
                .asString()
                .matches(".*:\\s+\\d+");
        assertThat(Set.copyOf(rig.printed(tree, job(command, 2, NONE, NONE, NONE, Cpu.ROTATE))))
                .hasSize(Math.min(2, Cpus.allowed().size()));
    }

    @Test
    void aRunOnACpuSeatThatHoldsABoardIsInvalid() {
        rig.startsOn = "alpha/cpu0";
        rig.log.clear();
        CompletableFuture<AttemptEnd> ran = rig.start(tree, new Job("echo $$; sleep 10"), new StopRequest());
        Awaitility.await().until(() -> !rig.log.isEmpty());
        rig.holdersElsewhere = Map.of("b2", Set.of(Long.parseLong(rig.log.get(0))));
        assertThat(ran.join().result().outcome()).isEqualTo(Outcome.INVALID);
        assertThat(ran.join().result().reason()).contains("opened board b2, but its job asks for no board");
    }

    @Test
    void artefactsAreTheUnitsOwnAndOutlastAShortAbsence() throws IOException {
        rig.printed(tree, new Job("echo stale >out/old.txt").with(it -> it.prepare = "true"));
        Job job = job("echo more >>out/golden.cpp; false", 1, NONE, NONE, List.of("out/*"), Cpu.ANY);
        rig.absences.set(1);
        assertThat(rig.verdicts(rig.run(tree, job))).containsExactly(Verdict.ERROR);
        assertThat(rig.artefacts).containsExactly(entry("out/golden.cpp", "tracked\nmore\n"));
        assertThat(rig.printed(tree, new Job("cat out/*"))).containsExactly("tracked");
    }

    @Test
    void anArtefactThatTheCoordinatorCannotStoreIsKeptMaskedAndSentLater() throws IOException {
        rig.diskFull = true;
        rig.secrets.add("hunter22");
        Result result = rig.run(tree, job("echo is hunter22 >out/new", 1, NONE, NONE, List.of("out/new"), Cpu.ANY))
                .result();
        assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
        assertThat(result.reason()).contains("its host keeps artefacts", "the disk is nearly full");

        rig.close();
        rig.diskFull = false;
        rig.runner();
        await().until(() ->
                Folders.children(rig.folder.resolve("agent data/artefacts")).isEmpty());
        assertThat(rig.artefacts).containsExactly(entry("out/new", "is ********\n"));
    }

    @Test
    void ofTooManyTestsTheFailuresAreListed() throws IOException {
        String command =
                "(echo '<testsuite>'; seq -f '<testcase name=\"t%g\"/>' 30000; echo '<testcase name=\"z\"><error/></testcase></testsuite>') >j.xml";
        Run run = rig.run(tree, job(command, 1, NONE, List.of("j.xml"), NONE, Cpu.ANY))
                .result()
                .runs()
                .get(0);
        assertThat(run.tests()).hasSize(TestList.MOST).containsEntry("z", Verdict.ERROR);
    }
}
