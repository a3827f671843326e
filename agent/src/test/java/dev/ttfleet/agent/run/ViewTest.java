package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewTest {
    private static final Edit EDIT = Rig.edit("kernel.cpp", "old\n", "new\n");
    private static final Capture BINARIES = new Capture(Map.of(), true, true, Products.NONE);
    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        rig = new Rig(folder);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private Tree tree(String files, String build) throws Exception {
        return rig.ready(Rig.tree(rig.commit("op", "echo old > kernel.cpp; " + files), build));
    }

    @Test
    void anEditShowsInItsOwnViewAloneAndIsPutBack() throws Exception {
        Tree tree = tree("ln -s kernel.cpp relative", "ln -s \"$PWD/kernel.cpp\" absolute");
        var stopRequest = new StopRequest();
        var running =
                rig.start(tree, new Job("echo $(cat kernel.cpp relative absolute); sleep 100"), stopRequest, EDIT);
        await().until(() -> rig.log.contains("new new new"));
        var pristine = new Job("grep -q old kernel.cpp");
        assertThat(rig.verdicts(rig.run(tree, pristine, "b2", new StopRequest())))
                .containsExactly(Verdict.PASS);
        pristine.capture = BINARIES;
        assertThat(rig.verdicts(rig.run(tree, pristine, "b2", new StopRequest())))
                .containsExactly(Verdict.PASS);
        stopRequest.now();
        assertThat(running.get().killed()).isTrue();
        assertThat(rig.verdicts(rig.run(tree, pristine))).containsExactly(Verdict.PASS);
    }

    @Test
    void whatAUnitDidToItsViewIsGoneBeforeTheNext() throws Exception {
        Tree tree = tree(
                "mkdir d; echo 1 > d/one; echo 2 > d/two; touch -r d/one d/two; ln -s d link",
                "mkdir generated; echo made > generated/log");
        var show = new Job(
                "find . \"$TMPDIR\" -name .git -prune -o -printf '%p %y %m %l\\n' | LC_ALL=C sort; cat d/* generated/*; git log --format=%s");
        List<String> pristine = rig.printed(tree, show);
        for (String harm : List.of(
                "echo more >> generated/log; touch new generated/new \"$TMPDIR/left\"; mkdir -p a/b; chmod 0 a",
                "mv d/one d/two",
                "rm -r d; ln -s / d",
                "ln -sfn generated link; chmod 500 d",
                "rm kernel.cpp; mkdir kernel.cpp",
                "git -c user.name=n -c user.email=e commit -q --allow-empty -m mine")) {
            rig.printed(tree, new Job(harm), EDIT);
            assertThat(rig.printed(tree, show)).as(harm).isEqualTo(pristine);
        }
    }

    @Test
    void unitsSideBySideDoNotSeeEachOthersOutput() throws Exception {
        Tree tree = tree("", null);
        var stopRequest = new StopRequest();
        var running = rig.start(
                tree, new Job("mkdir generated; echo 1 > generated/log; echo written; sleep 100"), stopRequest);
        await().until(() -> rig.log.contains("written"));
        assertThat(rig.verdicts(rig.run(tree, new Job("test ! -e generated"), "b2", new StopRequest())))
                .containsExactly(Verdict.PASS);
        stopRequest.now();
        running.get();
    }

    @Test
    void pythonNeverRunsTheBytecodeOfAnEarlierPoint() throws Exception {
        Rig.require(!Rig.output("command -v python3").isEmpty(), "Python");
        Tree tree = tree("echo 'NOPS = 0' > delay.py", null);
        var job = new Job("python3 -S -c 'import delay; print(delay.NOPS)'").with(it -> it.capture = BINARIES);
        for (String count : List.of("1", "2", "3")) {
            assertThat(rig.printed(tree, job, Rig.edit("delay.py", "NOPS = 0\n", "NOPS = " + count + "\n")))
                    .containsExactly(count);
            assertThat(rig.printed(tree, job)).containsExactly("0");
        }
    }

    @Test
    void aBaselineSharesItsPointsPathsAndOtherBoardsDoNot() throws Exception {
        Tree tree = tree("", null);
        var where = new Job("echo $PWD; echo $TT_METAL_CACHE; echo $TMPDIR").with(it -> it.capture = BINARIES);
        List<String> baseline = rig.printed(tree, where);
        assertThat(rig.printed(tree, where, EDIT)).isEqualTo(baseline);
        rig.log.clear();
        rig.run(tree, where, "b2", new StopRequest());
        assertThat(rig.log).hasSize(4).doesNotContainAnyElementsOf(baseline);
    }

    @Test
    void holdsAllThatTheBuildLeft() throws Exception {
        Tree tree = tree("echo > $'odd \\xff name'", "mkdir -p built .cache; touch built/x .cache/y");
        assertThat(rig.printed(tree, new Job("ls built/* .cache/*; ls odd* | wc -l; git log --format=%s"), EDIT))
                .containsExactlyInAnyOrder("built/x", ".cache/y", "1", "change");
    }

    @Test
    void editsStayInsideTheTree() throws Exception {
        Path outside = Files.writeString(rig.folder.resolve("outside"), "old\n");
        Tree tree = tree("ln -s '" + outside + "' file; ln -s '" + rig.folder + "' folder", null);
        for (String path : List.of("file", "folder/outside", "../../../../../../outside", outside.toString(), ".git")) {
            assertThat(rig.run(tree, new Job("true"), Rig.edit(path, "old\n", "new"))
                            .result()
                            .outcome())
                    .as(path)
                    .isEqualTo(Outcome.INVALID);
        }
        assertThat(rig.run(tree, new Job("true").with(it -> it.dir = "folder"))
                        .result()
                        .outcome())
                .isEqualTo(Outcome.INVALID);
        assertThat(rig.run(tree, new Job("true"), Rig.edit("kernel.cpp", "odd\n", "new"))
                        .result()
                        .outcome())
                .isEqualTo(Outcome.HOST_FAULT);
        assertThat(outside).hasContent("old");
    }

    @Test
    void aTestThatWritesIntoTheBuildFolderRunsAgainAloneAndLeavesNothing() throws Exception {
        Tree tree = tree("", "echo built > data; pwd > where");
        var adder = new Job("cd \"$(cat where)\"; echo more >> log; cat log");
        assertThat(rig.run(tree, adder).result().outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(rig.printed(tree, adder)).containsExactly("more");
        assertThat(rig.printed(tree, adder)).containsExactly("more");

        var writer = new Job("cd \"$(cat where)\"; echo more >> data; cat data");
        assertThat(rig.run(tree, writer).result().outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(rig.runner().readyTrees()).isEmpty();
        rig.close();
        assertThat(rig.run(rig.ready(tree), writer).result().outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(rig.printed(tree, writer)).containsExactly("built", "more");
        assertThat(rig.printed(tree, new Job("cat data"))).containsExactly("built");
    }

    @Test
    void aWriteThroughAViewNeverReachesAnotherUnit() throws Exception {
        Tree tree = tree("", "echo built > data");
        Result result = rig.run(tree, new Job("stat -c %h data; echo more >> data"), EDIT)
                .result();
        assertThat(result.outcome()).isEqualTo(rig.log.contains("2") ? Outcome.RETURNED : Outcome.COMPLETED);
        assertThat(rig.printed(rig.ready(tree), new Job("echo more >> data; cat data")))
                .containsExactly("built", "more");
        assertThat(rig.printed(tree, new Job("cat data"))).containsExactly("built");
        rig.close();
        assertThat(rig.printed(tree, new Job("cat data"))).containsExactly("built");
    }

    @Test
    void aCopyThatKeepsItsTimeIsSeenAndSoIsAModuleThatAUnitAdded() throws Exception {
        Rig.require(!Rig.output("command -v python3").isEmpty(), "Python");
        Tree tree = tree("", "echo wrong > out; echo right > golden; touch -r out golden");
        rig.run(tree, new Job("cp -p out golden"));
        assertThat(rig.printed(rig.ready(tree), new Job("cat golden"))).containsExactly("right");
        for (String value : List.of("100", "120")) {
            assertThat(rig.printed(
                            tree,
                            new Job("echo T=" + value
                                    + " > cfg.py; touch -d @1000 cfg.py; python3 -S -c 'import cfg; print(cfg.T)'")))
                    .containsExactly(value);
        }
    }

    @Test
    void inPlaceEditsExcludeOtherUnitsAndAreUndoneAfterACrash() throws Exception {
        Tree tree = tree("", null);
        var stopRequest = new StopRequest();
        var running = rig.start(
                tree,
                new Job("cat kernel.cpp; sleep 100").with(it -> it.workspace = Trial.Workspace.IN_PLACE),
                stopRequest,
                EDIT);
        await().until(() -> rig.log.contains("new"));
        Path builds = rig.folder.resolve("agent data/work/builds");
        Rig.output("cp -a '%1$s' '%1$s.crashed'".formatted(builds));
        var other = rig.start(tree, new Job("grep -q old kernel.cpp"), new StopRequest());
        stopRequest.now();
        running.get();
        assertThat(rig.verdicts(other.get())).containsExactly(Verdict.PASS);
        rig.close();
        Rig.output("rm -rf '%1$s'; mv '%1$s.crashed' '%1$s'".formatted(builds));
        assertThat(builds.resolve("1/src/op/kernel.cpp")).hasContent("new");
        assertThat(rig.printed(tree, new Job("cat kernel.cpp"))).containsExactly("old");
    }

    @Test
    void aUsersTreeIsCopiedForEachStampAndNeverTouched() throws Exception {
        Path elsewhere = Path.of("/dev/shm");
        Path user = Files.createTempDirectory(Files.isWritable(elsewhere) ? elsewhere : rig.folder, "tree");
        try {
            Rig.output(
                    "cd " + user
                            + "; echo old > kernel.cpp; mkdir -p d/e; echo 1 > d/e/data; echo > gone; ln -s $PWD/d link; chmod a-w d/e/data d/e");
            String listing = "cd " + user + "; find . -printf '%p %n %s %T@ %C@\\n'";
            String before = Rig.output(listing);
            var show = new Job("echo $(ls) $(cat kernel.cpp link/e/data); touch link/made");
            Function<String, Tree> stamped = stamp -> new Tree(
                    new Source(null, new HostPath(user.toString(), stamp), Map.of(), null, List.of(), false, null),
                    null);
            assertThat(rig.printed(rig.ready(stamped.apply("1")), show, EDIT))
                    .containsExactly("d gone kernel.cpp link new 1");
            assertThat(Rig.output(listing)).isEqualTo(before);
            Rig.output("cd " + user + "; rm gone; chmod u+w d/e/data; echo 22 > d/e/data");
            rig.keepOnly();
            assertThat(rig.printed(rig.ready(stamped.apply("2")), show)).containsExactly("d kernel.cpp link old 22");
            Folders.delete(user);
            assertThat(rig.prepare(stamped.apply("3"), new StopRequest()).reason())
                    .contains("is not a folder on this host");
        } finally {
            Folders.delete(user);
        }
    }

    @Test
    void binariesFollowTheCodeOfTheKernelsThatRan() throws Exception {
        Rig.require(!Rig.output("command -v riscv64-unknown-elf-gcc").isEmpty(), "the RISC-V compiler");
        Tree tree = rig.ready(Rig.tree(rig.commit("op", "echo nop > k.s"), null));
        var job = new Job("""
                kernels=$TT_METAL_CACHE/tt-metal-cache/1/kernels
                for variant in k/1 unlisted/1; do
                  mkdir -p "$kernels/$variant/trisc1" generated/inspector
                  cat k.s > "$TMPDIR/k.s"
                  riscv64-unknown-elf-gcc -g -march=rv32im -mabi=ilp32 -c "$TMPDIR/k.s" -o "$kernels/$variant/trisc1/trisc1.elf"
                done
                printf '%s\\n' '- kernel:' '    name: k' "    path: $kernels/k/1/" "    source: $PWD/k.s" > generated/inspector/kernels.yaml
                echo 'info | BuildKernels | JIT cache stats: 4/5 hits'
                """).with(it -> it.capture = BINARIES);
        Compiled baseline = rig.run(tree, job).result().compiled();
        assertThat(baseline.cacheLine()).isEqualTo("JIT cache stats: 4/5 hits");
        assertThat(baseline.kernels())
                .containsExactly(
                        new Compiled.Kernel("k", "k.s", List.of("trisc1")),
                        new Compiled.Kernel("unlisted", "unlisted", List.of("trisc1")));
        assertThat(baseline.binaries()).hasSize(2);
        assertThat(rig.run(tree, job, Rig.edit("k.s", "nop\n", "\n\nnop\n"))
                        .result()
                        .compiled())
                .isEqualTo(baseline);
        assertThat(rig.run(tree, job, Rig.edit("k.s", "nop\n", "nop\nnop\n"))
                        .result()
                        .compiled()
                        .binaries())
                .hasSize(2)
                .isNotEqualTo(baseline.binaries());
        var other = new Job("echo 'JIT cache stats: 5/5 hits'").with(it -> it.capture = BINARIES);
        assertThat(rig.run(tree, other).result().compiled().binaries())
                .as("another test's kernels")
                .isEmpty();
    }

    @Test
    void binariesOfAnLlkTestComeFromItsHarnessIfThisUnitCompiledThem() throws Exception {
        Rig.require(!Rig.output("command -v riscv64-unknown-elf-gcc").isEmpty(), "the RISC-V compiler");
        Tree tree = rig.ready(Rig.tree(rig.commit("op", "echo nop > k.s"), null));
        String compile = """
                elf=$RUNNER_TEMP/tt-llk-build/sources/copy_test.cpp/4f1c/elf
                mkdir -p "$elf"
                riscv64-unknown-elf-gcc -g -march=rv32im -mabi=ilp32 -c k.s -o "$elf/math.elf"
                """;
        var job = new Job(compile).with(it -> it.capture = BINARIES);
        Compiled baseline = rig.run(tree, job).result().compiled();
        assertThat(baseline.binaries())
                .extracting(it -> it.kernel() + " " + it.processor())
                .containsExactly("copy_test trisc1");
        assertThat(rig.run(tree, job, Rig.edit("k.s", "nop\n", "\nnop\n"))
                        .result()
                        .compiled())
                .isEqualTo(baseline);
        assertThat(rig.run(tree, job, Rig.edit("k.s", "nop\n", "nop\nnop\n"))
                        .result()
                        .compiled()
                        .binaries())
                .hasSize(1)
                .isNotEqualTo(baseline.binaries());
        var stale = new Job(compile + "touch -d '1 hour ago' \"$elf/math.elf\"").with(it -> it.capture = BINARIES);
        assertThat(rig.run(tree, stale).result().compiled().binaries()).isEmpty();
    }
}
