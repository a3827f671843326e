package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparationTest {
    private static final String BUILD = "mkdir -p out; cat version >> out/history; ln -sfn \"$PWD/out\" link";
    private static final Job HISTORY = new Job("echo $(cat link/history)");
    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        rig = new Rig(folder);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private Tree version(int number) throws Exception {
        return Rig.tree(rig.commit("op", "printf 'out\\nlink\\n' > .gitignore; echo " + number + " > version"), BUILD)
                .withIncremental(true);
    }

    private Tree running(String script) throws Exception {
        return Rig.tree(
                        rig.commit("op", "echo out > .gitignore; echo '" + script + "' > build.sh"),
                        "mkdir -p out; sh build.sh")
                .withIncremental(true);
    }

    @Test
    void aBuildIsCleanUnlessItAsksToBeIncremental() throws Exception {
        rig.ready(version(1));
        rig.keepOnly();
        Tree warm = rig.ready(version(2));
        assertThat(rig.runner().readyTrees()).containsExactly(warm.key());
        rig.keepOnly();
        assertThat(rig.printed(rig.ready(warm.withIncremental(false)), HISTORY)).containsExactly("2");
        assertThat(rig.printed(warm, HISTORY)).as("a clean build serves both").containsExactly("2");
    }

    @Test
    void aBuildThatFailsWarmIsTriedFromNothing() throws Exception {
        rig.ready(running("touch out/stale"));
        rig.keepOnly();
        assertThat(rig.printed(rig.ready(running("test ! -e out/stale && touch out/new")), new Job("ls out")))
                .containsExactly("new");
    }

    @Test
    void whatABuildThatWasCutShortLeftIsNeverUsed() throws Exception {
        Path builds = rig.folder.resolve("agent data/work/builds");
        for (boolean agentDied : List.of(false, true)) {
            rig.keepOnly();
            rig.log.clear();
            Tree cut = running("touch out/half; echo building; sleep 100");
            var stopRequest = new StopRequest();
            var building = new FutureTask<>(() -> rig.prepare(cut, stopRequest));
            new Thread(building).start();
            await().until(() -> rig.log.contains("building"));
            Rig.output("cp -a '%1$s' '%1$s.crashed'".formatted(builds));
            stopRequest.soon();
            building.get();
            rig.close();
            Rig.output((agentDied ? "rm -rf '%1$s'; mv '%1$s.crashed' '%1$s'" : "rm -rf '%1$s.crashed'")
                    .formatted(builds));
            assertThat(rig.printed(rig.ready(running("touch out/whole")), new Job("ls out")))
                    .containsExactly("whole");
        }
    }

    @Test
    void aTreeWhoseUmdCannotBeKeptToOneCardIsKnown() throws Exception {
        for (String source : List.of("open_all();", "getenv(TT_VISIBLE_DEVICES);")) {
            Tree tree = rig.ready(Rig.tree(
                    rig.commit(
                            "op",
                            "d=tt_metal/third_party/umd/device; mkdir -p $d; echo '" + source
                                    + "' > $d/pci_device.cpp"),
                    null));
            assertThat(rig.runner().opensAllCards(tree.key())).isEqualTo(source.startsWith("open_all"));
        }
    }

    @Test
    void buildsOnceAndRemembersItAcrossARestart() throws Exception {
        Tree tree = rig.ready(version(1));
        rig.close();
        assertThat(rig.runner().readyTrees()).contains(tree.key());
        assertThat(rig.printed(rig.ready(tree), HISTORY)).containsExactly("1");
    }

    @Test
    void reusesTheNearestFolderThatNobodyWants() throws Exception {
        List<Tree> trees = List.of(version(0), version(1), version(2), version(3), version(4));
        rig.ready(trees.get(0));
        rig.ready(trees.get(4));
        assertThat(rig.runner().readyTrees())
                .as("a new tree waits for the coordinator")
                .contains(trees.get(0).key(), trees.get(4).key());
        rig.keepOnly();
        assertThat(rig.printed(rig.ready(trees.get(3)), HISTORY)).containsExactly("4 3");
        rig.keepOnly(trees.get(3));
        assertThat(rig.printed(rig.ready(trees.get(2)), HISTORY)).containsExactly("0 2");
        assertThat(rig.run(trees.get(0), HISTORY).result().outcome()).isEqualTo(Outcome.RETURNED);
    }

    @Test
    void aFolderInUseIsNotReused() throws Exception {
        Tree first = rig.ready(version(1));
        var stopRequest = new StopRequest();
        var running = rig.start(first, new Job("echo running; sleep 100"), stopRequest);
        await().until(() -> rig.log.contains("running"));
        rig.keepOnly();
        assertThat(rig.printed(rig.ready(version(2)), HISTORY)).containsExactly("2");
        stopRequest.now();
        assertThat(running.get().result().outcome()).isEqualTo(Outcome.RETURNED);
    }

    @Test
    void viewsDoNotMakeAWarmCheckoutRewriteItsFiles() throws Exception {
        var stamp = new Job("stat -c %i.%y .gitignore");
        Tree first = rig.ready(version(1));
        List<String> before = rig.printed(first, stamp);
        rig.printed(first, HISTORY, Rig.edit("version", "1\n", "x"));
        rig.keepOnly();
        assertThat(rig.printed(rig.ready(version(2)), stamp)).isEqualTo(before);
    }

    private Checkout withSubmodule(String repo, String path, Checkout inner) throws Exception {
        Checkout outer = rig.commit(
                repo,
                "mkdir -p %1$s; git config -f .gitmodules submodule.s.path %1$s; git config -f .gitmodules submodule.s.url nowhere; git update-index --add --cacheinfo 160000,%2$s,%1$s"
                        .formatted(path, inner.commit()));
        rig.submodules.put(outer.commit(), List.of(new Submodule("s", path, inner)));
        return outer;
    }

    @Test
    void nestedSubmodulesFollowEveryStep() throws Exception {
        var show = new Job("cat a/b/deep/version; git submodule status --recursive | cut -c1 | tr -d ' \\n'");
        for (String number : List.of("1", "2")) {
            Checkout middle = withSubmodule("middle", "deep", rig.commit("inner", "echo " + number + " > version"));
            assertThat(rig.printed(rig.ready(Rig.tree(withSubmodule("op", "a/b", middle), null)), show))
                    .containsExactly(number);
            rig.keepOnly();
        }
        Checkout plain = rig.commit("op", "git rm -qrf --cached a/b; rm .gitmodules; echo > a/b/own");
        assertThat(rig.printed(rig.ready(Rig.tree(plain, null)), new Job("ls -A a/b")))
                .containsExactly("own");
    }

    @Test
    void checkoutsBesideTheTreeAndTagsAreThere() throws Exception {
        rig.commit("op", "true");
        Checkout tagged = rig.commit("op", "git tag v1");
        var source = new Source(
                tagged, null, Map.of("forge", rig.commit("other", "echo beside > file")), null, List.of(), false, null);
        assertThat(rig.printed(
                        rig.ready(new Tree(source, null)),
                        new Job("cat ../forge/file; git describe --tags --abbrev=0")))
                .containsExactly("beside", "v1");
    }

    @Test
    void theBuildRunsOnlyIfTheFetchFails() throws Exception {
        Source source = version(1).source();
        for (var row :
                Map.of("echo fetched > made", "fetched", "false", "built").entrySet()) {
            var build =
                    Fixtures.build("echo $WORD > made", row.getKey(), Duration.ofMinutes(1), Map.of("WORD", "built"));
            assertThat(rig.printed(rig.ready(new Tree(source, build)), new Job("cat made")))
                    .containsExactly(row.getValue());
        }
    }

    @Test
    void tellsABrokenCommitFromABrokenHostOrCheckout() throws Exception {
        Checkout commit = rig.commit("op", "true");
        Result broken = rig.prepare(
                Rig.tree(commit, "echo 'op.cpp:1: error: no scatter'; echo stopped; exit 2"), new StopRequest());
        assertThat(broken.outcome()).isEqualTo(Outcome.BUILD_FAILED);
        assertThat(broken.reason()).endsWith("op.cpp:1: error: no scatter");
        var endless = new Tree(Source.of(commit), Fixtures.build("sleep 100", null, Duration.ofMillis(10), Map.of()));
        assertThat(rig.prepare(endless, new StopRequest()).outcome()).isEqualTo(Outcome.BUILD_FAILED);
        assertThat(rig.prepare(Rig.tree(commit, "echo No space left on device; false"), new StopRequest())
                        .outcome())
                .isEqualTo(Outcome.HOST_FAULT);
        Tree absent = Rig.tree(commit.at("1".repeat(40)), null);
        assertThat(rig.prepare(absent, new StopRequest()).outcome()).isEqualTo(Outcome.HOST_FAULT);
        rig.reachable = false;
        assertThat(rig.prepare(absent, new StopRequest()).outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(rig.runner().readyTrees()).isEmpty();
    }

    @Test
    void aHaltEndsABuild() throws Exception {
        Tree tree = Rig.tree(rig.commit("op", "true"), "echo building; sleep 100");
        var stopRequest = new StopRequest();
        new Thread(() -> {
                    await().until(() -> rig.log.contains("building"));
                    stopRequest.soon();
                })
                .start();
        assertThat(rig.prepare(tree, stopRequest).outcome()).isEqualTo(Outcome.RETURNED);
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
    }

    @Test
    void evictsToTheBudgetButNeverAKeptTree() throws Exception {
        rig.disk = new AgentConfig.Disk(2_500_000, 0, 8);
        Checkout commit = rig.commit("op", "true");
        var trees = new ArrayList<Tree>();
        for (int i = 0; i < 3; i++) {
            trees.add(rig.ready(Rig.tree(commit, "head -c 1000000 /dev/zero > big" + i)));
            rig.keepOnly(trees.get(0));
        }
        rig.now = rig.now.plusSeconds(3600);
        rig.keepOnly(trees.get(0));
        await().untilAsserted(() -> assertThat(rig.runner().readyTrees())
                .contains(trees.get(0).key(), trees.get(2).key())
                .doesNotContain(trees.get(1).key()));
    }

    @Test
    void aFullDiskIsAReason() throws Exception {
        assertThat(rig.runner().unavailable()).isEmpty();
        rig.close();
        rig.disk = new AgentConfig.Disk(Long.MAX_VALUE, Long.MAX_VALUE, 8);
        assertThat(rig.runner().unavailable().orElseThrow()).contains("is full");
    }
}
