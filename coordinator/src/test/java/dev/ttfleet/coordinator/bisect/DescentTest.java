package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.source.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DescentTest extends PinnedCase {
    /** Those with an empty text are left out. */
    private static Map<String, String> files(Object... pairs) {
        var files = new TreeMap<String, String>();
        for (int i = 0; i < pairs.length; i += 2) {
            files.put(pairs[i].toString(), pairs[i + 1].toString());
        }
        files.values().removeIf(text -> text.isEmpty() || text.equals("false"));
        return files;
    }

    private static String pinTo(String commit) {
        return "set(VERSION \"" + commit + "\")";
    }

    /** Eight commits of metal with the given APIs. Commit 1 of mlir uplifts from the first to the last. */
    private void eightCommits(String apis, int slowFrom, boolean slowUplift) throws IOException {
        metal = fleet.history("metal", 8, n -> files("api", apis.charAt(n), "slow", n >= slowFrom));
        mlir = fleet.history(
                "mlir",
                2,
                n -> files(
                        PinnedFleet.PIN_FILE,
                        pinTo(metal.get(7 * n).substring(0, 10)),
                        "uses_api",
                        apis.charAt(7 * n),
                        "slow",
                        slowUplift && n == 1));
    }

    private static List<String> chain(JsonNode report) {
        return report.path("chain").findValuesAsText("commit");
    }

    private static List<String> rungs(JsonNode report) {
        return report.path("probes").findValuesAsText("rung");
    }

    @Test
    void descendsThreeLevelsAndOneCallOfTheFixerServesLaterJobsToo() throws IOException {
        eightCommits("11222223", 4, false);
        List<String> xla = fleet.history("xla", 3, n -> files(PinnedFleet.PIN_FILE, pinTo(mlir.get(n / 2))));
        String section =
                "good: %s, pins: [%s, %s], fixer: fix".formatted(xla.get(0), fleet.pin("mlir"), fleet.pin("metal"));

        Planner first = fleet.run("xla", section);
        JsonNode report = Json.read(Bisected.report(first, "json"), JsonNode.class);
        assertThat(chain(report)).containsExactly(xla.get(2), mlir.get(1), metal.get(4));
        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(rungs(report)).contains("as-is", "uplift", "parent", "fixer");
        assertThat(report.at("/fixer/calls").asInt()).isEqualTo(1);
        assertThat(report.at("/fixer/saved").asInt()).isPositive();
        assertThat(Bisected.report(first, "md"))
                .contains(
                        "Chain",
                        metal.get(4),
                        "the uplift's parent plus patch 1",
                        "7.0s",
                        "A build fix can move a result");
        assertThat(Bisected.report(first, "log")).contains("git bisect bad " + metal.get(4));

        assertThat(fleet.patchLookups).startsWith(false);
        fleet.patchLookups.clear();
        assertThat(bisect("fixer: fix").path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(fleet.fixerCalls).containsExactly("error: api 1 against 2");
        assertThat(fleet.patchLookups).containsOnly(true);
    }

    @Test
    void innocentDependencyIsNotSearched() throws IOException {
        eightCommits("11111111", 99, true);
        JsonNode report = bisect("");
        assertThat(chain(report)).containsExactly(mlir.get(1));
        assertThat(report.path("outcome").asText()).isEqualTo("found");
        assertThat(report.path("message").asText()).contains("Its own changes are the cause, and not metal");
        assertThat(report.path("stages").findValuesAsText("purpose")).containsExactly("search", "ends", "ends");
        assertThat(report.path("ranges")).hasSize(3);
        assertThat(String.join(" ", (Iterable<String>) report::fieldNames))
                .isEqualTo(
                        "job id kind name state outcome message simulated simulator reason culprit candidates chain clean_builds"
                                + " confidence effect warnings method find good bad commits totals ranges probes stages failed_builds fixer");
        assertThat(String.join(" ", (Iterable<String>) report.at("/probes/0")::fieldNames))
                .startsWith("id commit board host verdict")
                .endsWith("left stage repo rung patches reverted");
        assertThat(report.path("probes").findValuesAsText("id")).doesNotHaveDuplicates();
    }

    @Test
    void commitThatCannotShareOuterCodeWithItsParentIsNotBlamed() throws IOException {
        eightCommits("11112222", 99, true);
        JsonNode report = bisect("");
        assertThat(report.path("culprit").asText()).isEqualTo(mlir.get(1));
        assertThat(report.path("reason").asText()).isEqualTo("inseparable");
        assertThat(report.path("message").asText()).contains(metal.get(4).substring(0, 10));
    }

    @Test
    void withoutAHostForTheFixerItSaysSoUntilAPatchIsAddedByHand() throws IOException {
        eightCommits("11122233", 4, false);
        fleet.allowFixer = false;
        JsonNode report = bisect("fixer: fix");
        assertThat(report.path("outcome").asText()).isEqualTo("ambiguous");
        assertThat(report.path("culprit").isNull()).isTrue();
        assertThat(report.path("candidates")).extracting(JsonNode::asText).isEqualTo(metal.subList(3, 7));
        assertThat(report.path("warnings").toString()).contains("no host allows it");

        fleet.patches.addByHand("user", Instant.EPOCH, null, null, PinnedFleet.diff("uses_api", "1", "2"));
        assertThat(bisect("max_repairs: 0").path("probes").toString()).contains("max_repairs (0) is reached");
        report = bisect("");
        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(rungs(report)).contains("hand-patch");
    }

    @Test
    void pullRequestsCommitMendsWhatTheSquashedUpliftCannot() throws IOException {
        eightCommits("11222233", 4, false);
        Repository repository = fleet.repository("mlir");
        repository.git("checkout", "--quiet", "--force", "--detach", mlir.get(0));
        repository.commit("uses_api", "2\n");
        repository.git(
                "commit",
                "--quiet",
                "--amend",
                "--message",
                "Fix a call after metal commit " + metal.get(2).substring(0, 7));
        repository.git("update-ref", "refs/pull/1/head", repository.commit("uses_api", "3\n"));
        repository.git("checkout", "--quiet", "main");

        JsonNode report = bisect("fixer: fix");
        assertThat(report.path("culprit").asText()).isEqualTo(metal.get(4));
        assertThat(rungs(report)).contains("uplift-changes");
        assertThat(fleet.fixerCalls).isEmpty();
    }

    @Test
    void patchesStackWhereOneErrorHidesAnother() throws IOException {
        metal = fleet.history("metal", 4, n -> files("api", "1223".charAt(n), "abi", "1223".charAt(n), "slow", n >= 2));
        mlir = fleet.history(
                "mlir",
                2,
                n -> files(
                        PinnedFleet.PIN_FILE, pinTo(metal.get(3 * n)), "uses_api", 1 + 2 * n, "uses_abi", 1 + 2 * n));
        assertThat(bisect("fixer: fix").path("culprit").asText()).isEqualTo(metal.get(2));
        assertThat(fleet.fixerCalls).containsExactly("error: api 1 against 2", "error: abi 1 against 2");
    }

    @Test
    void revertGoesIntoTheRepositoryThatHasItAndAConflictIsUntestable() throws IOException {
        metal = fleet.history("metal", 5, n -> files("slow", n == 0 ? "" : n == 2 ? "edited" : "old"));
        mlir = fleet.history(
                "mlir", 4, n -> files(PinnedFleet.PIN_FILE, pinTo(metal.get(n == 0 ? 0 : n + 1)), "slow", n == 3));
        JsonNode report = bisect("revert: " + metal.get(1).substring(0, 9));
        assertThat(chain(report)).containsExactly(mlir.get(3));

        report = fleet.report(
                "metal", "good: %s, bad: %s, revert: %s".formatted(metal.get(0), metal.get(2), metal.get(1)));
        assertThat(report.path("message").asText())
                .contains("the revert of " + metal.get(1).substring(0, 10) + " conflicts");
        assertThatThrownBy(() -> bisect("revert: 0123456789"))
                .hasMessageContainingAll("bisect.revert names no commit of", "mlir or");
    }

    @Test
    void submoduleIsAPin() throws IOException {
        metal = fleet.history("metal", 4, n -> files("slow", n >= 2, "n", n));
        mlir = fleet.history(
                "mlir",
                2,
                n -> files(
                        "metal",
                        "gitlink " + metal.get(3 * n),
                        ".gitmodules",
                        "[submodule \"metal\"]\npath = metal\nurl = " + fleet.url("metal")));
        assertThat(chain(fleet.report("mlir", "good: " + mlir.get(0) + ", pins: [{submodule: metal}]")))
                .containsExactly(mlir.get(1), metal.get(2));
    }

    @Test
    void backwardPinIsNamedAndADivergedOneOnAPullRequestIsSearched() throws IOException {
        metal = fleet.history("metal", 3, n -> files("slow", n == 0, "n", n));
        Repository repository = fleet.repository("metal");
        repository.git("tag", "v1", metal.get(2));
        repository.git("checkout", "--quiet", "--force", "--detach", metal.get(1));
        String culprit = repository.commit("slow", "yes");
        String head = repository.commit("other", "yes");
        repository.git("update-ref", "refs/pull/7/head", head);
        repository.git("checkout", "--quiet", "main");
        mlir = fleet.history(
                "mlir",
                4,
                n -> files(
                        PinnedFleet.PIN_FILE,
                        pinTo(List.of("v1", metal.get(0), "v1", head.substring(0, 9))
                                .get(n))));

        JsonNode report = bisect("bad: " + mlir.get(1));
        assertThat(chain(report)).containsExactly(mlir.get(1));
        assertThat(report.path("message").asText())
                .contains("backward by 2 commits", metal.get(1).substring(0, 10));

        report = fleet.report("mlir", "good: %s, pins: [%s]".formatted(mlir.get(2), fleet.pin("metal")));
        assertThat(chain(report)).containsExactly(mlir.get(3), culprit);
        assertThat(report.at("/chain/0/pin_move").asText()).isEqualTo("diverged");
    }

    @Test
    void presetFillsInWhatTheJobLeavesOutAndADryRunClonesNoDependency() throws IOException {
        List<String> xla = fleet.history(
                "xla",
                2,
                n -> files(
                        PinnedFleet.PIN_FILE,
                        "set(TT_MLIR_VERSION \"" + "ab".substring(n, n + 1).repeat(40) + "\")"));
        String job =
                "kind: bisect\nsource: {repo: '%s'}\ntest: {command: run}\nbuild: {timeout: 5h}\nbisect: {good: %s, fixer: claude}\npreset: tt-xla"
                        .formatted(fleet.url("xla"), xla.get(0));
        assertThat(fleet.dryRun(job))
                .contains(
                        "The pin of tt-mlir moves aaaaaaaaaa..bbbbbbbbbb",
                        "Follows TT_METAL_VERSION in third_party/CMakeLists.txt into tt-metal");
        BisectPlan plan = fleet.plan(job.getBytes(StandardCharsets.UTF_8));
        assertThat(plan.trial().setup()).endsWith("source venv/activate\n");
        assertThat(plan.tree().build().timeout()).isEqualTo(Duration.ofHours(5));
        assertThat(plan.nesting().fixer().command()).contains("--model opus");
        assertThatThrownBy(() -> fleet.dryRun(job.replace("tt-xla", "tt-mlir")))
                .hasMessageContainingAll("job.yaml:6", "neither end has TT_METAL_VERSION");
        assertThatThrownBy(() -> fleet.dryRun(job.replace("tt-xla", "ttxla"))).hasMessageContaining("tt-xla");
    }
}
