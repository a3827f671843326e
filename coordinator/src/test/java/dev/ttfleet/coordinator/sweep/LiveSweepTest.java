package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sweeps with live hooks, on boards whose races are functions of the delays in force. */
class LiveSweepTest {
    private static final String PUSH = "reader:r.cpp:kernel_main:cb_push_back";
    private static final String WAIT = "unpack:c.cpp:kernel_main:cb_wait_front";
    private static final String POP = "unpack:c.cpp:kernel_main:cb_pop_front";

    private final Jobs jobs = new Jobs();
    private final LiveBoards boards = new LiveBoards(jobs);

    @BeforeEach
    void writeKernels() {
        jobs.files.put("r.cpp", "void kernel_main() {\ncb_reserve_back(0, 1);\ncb_push_back(0, 1);\n}\n");
        jobs.files.put("c.cpp", "void kernel_main() {\ncb_wait_front(0, 1);\ncb_pop_front(0, 1);\n}\n");
        jobs.runs = 3;
    }

    private Rack sweep(String keys, int size, LiveBoards.Race race) {
        Rack rack = boards.rack(keys + ", actors: {reader: {file: r.cpp}, unpack: {file: c.cpp}}", size, race);
        rack.finish();
        return rack;
    }

    /** The reader is late by at least so much more than unpack. Plain NOPs need four more. */
    private static LiveBoards.Race lateReader(int least) {
        return (delays, live) -> delays.getOrDefault(PUSH, 0) - delays.getOrDefault(WAIT, 0) >= least + (live ? 0 : 4)
                ? Verdict.MISMATCH
                : Verdict.PASS;
    }

    private static List<String> keys(Rack rack) {
        return rack.observations.stream().map(Observation::key).toList();
    }

    @Test
    void aLiveFindingIsShownWithPlainNopsAndNamesTheOtherSide() {
        Rack rack = sweep("delays: live", 2, lateReader(51));

        assertThat(rack.findings()).containsExactly(PUSH + ":live mismatch 51-100");
        JsonNode finding = rack.json().at("/findings/0");
        assertThat(finding.at("/compiled/count").asInt()).isGreaterThan(54);
        assertThat(finding.at("/compiled/failures").asInt()).isEqualTo(8);
        assertThat(finding.get("cured_by")
                        .valueStream()
                        .map(it -> it.get("actor").asText() + ":"
                                + it.get("position").asText()))
                .containsExactly(WAIT);
        assertThat(finding.get("explanation").toString())
                .contains("reader is late at r.cpp:3", "unpack does not wait for it at c.cpp:2");
        assertThat(rack.points("delays", "live"))
                .hasSize(600)
                .allMatch(it -> it.get("runs").asInt() == 3
                        && it.get("injection").asText().equals("verified"));
        assertThat(rack.points("delays", "compiled")).isEmpty();
    }

    @Test
    void aWindowIsConfirmedAtAFewCountsOnly() {
        Rack rack = sweep("delays: live", 1, lateReader(21));

        assertThat(rack.findings()).containsExactly(PUSH + ":live mismatch 21-100");
        assertThat(rack.json().get("confirmations").size()).isLessThan(10);
    }

    @Test
    void everyPointHasOneLookBeforeAnyHasASecond() {
        jobs.files.put("c.cpp", "void kernel_main() {\n" + "cb_wait_front(0, 1);\n".repeat(14) + "}\n");
        Rack rack = sweep("delays: live, counts: 1-4", 1, (delays, live) -> Verdict.PASS);

        List<Boolean> second = keys(rack).stream()
                .filter(it -> it.contains(":live:"))
                .map(it -> it.endsWith("/2"))
                .toList();
        assertThat(second).hasSize(2 * 4 * 18).isSorted();
        assertThat(boards.mostHooksOfAnActor).isEqualTo(6);
    }

    @Test
    void aCureIsFoundAmongHooksThatAreCompiledApart() {
        jobs.files.put("c.cpp", "void kernel_main() {\n" + "cb_wait_front(0, 1);\n".repeat(9) + "}\n");
        Rack rack = sweep(
                "delays: live, counts: 100",
                1,
                (delays, live) ->
                        delays.containsKey(PUSH) && !delays.containsKey(WAIT + ":9") ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.json().at("/findings/0/cured_by").findValuesAsText("position"))
                .containsExactly("c.cpp:kernel_main:cb_wait_front:9");
        assertThat(rack.json().at("/findings/0/cures_tried").asInt()).isEqualTo(12);
    }

    @Test
    void autoCompilesThePositionOfAFindingAndReportsTheRaceOnce() {
        Rack rack = sweep("counts: 41-60", 2, lateReader(51));

        assertThat(rack.findings()).containsExactly(PUSH + ":live mismatch 51-60");
        assertThat(rack.points("delays", "compiled"))
                .hasSize(20)
                .allMatch(it -> it.get("id").asText().startsWith(PUSH));
        assertThat(rack.json().at("/findings/0/compiled/count").asInt()).isBetween(55, 60);
    }

    @Test
    void autoFindsARaceThatLiveHooksHide() {
        Rack rack = sweep(
                "counts: 1-20",
                2,
                (delays, live) -> !live && delays.getOrDefault(POP, 0) == 7 ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).containsExactly(POP + " mismatch 7");
        assertThat(rack.points("delays", "compiled")).hasSize(120);
    }

    @Test
    void aFindingThatShowsOnlyLiveSaysSoAndDoesNotEndAnAutoSweep() {
        Rack rack = sweep(
                "counts: 1-20",
                1,
                (delays, live) -> live && delays.getOrDefault(POP, 0) == 7 ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).containsExactly(POP + ":live mismatch 7");
        assertThat(rack.json().at("/findings/0/compiled").isNull()).isTrue();
        assertThat(rack.report("md")).contains("It shows only with live delays");
        assertThat(rack.points("delays", "compiled")).hasSize(120);
    }

    @Test
    void followUpsUseTheNearbyCountAtWhichPlainNopsFail() {
        Rack rack = sweep(
                "delays: live",
                1,
                (delays, live) -> delays.getOrDefault(PUSH, 0) == (live ? 30 : 33) ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.json().at("/findings/0/compiled/count").asInt()).isEqualTo(33);
        assertThat(rack.export("{}").get("delay.patch")).contains(".rept 33").doesNotContain("jal");
        assertThat(rack.export("{point: '" + PUSH + ":12'}").get("delay.patch")).contains(".rept 12");
        assertThat(rack.followUp("replay", "{}").finish().outcome()).isEqualTo("reproduced");
    }

    @Test
    void mixesFindANarrowWindowInFarFewerRunsThanTheGrid() {
        jobs.runs = 1;
        jobs.files.put("c.cpp", "void kernel_main() {\n" + "cb_wait_front(0, 1);\n".repeat(5) + "}\n");
        Rack rack = sweep(
                "delays: live, stop: first-finding",
                1,
                (delays, live) -> delays.getOrDefault(PUSH, 0) % 20 == 3 ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).singleElement().asString().startsWith(PUSH + ":live mismatch");
        assertThat(rack.points("status", "done"))
                .as("odd counts are the grid's last")
                .hasSizeLessThan(10);
        assertThat(rack.json().at("/findings/0/compiled/count").asInt() % 20).isEqualTo(3);
    }

    @Test
    void twoDelaysThatFailOnlyTogetherAreAFinding() {
        Rack rack = sweep(
                "delays: live",
                1,
                (delays, live) ->
                        delays.containsKey(PUSH) && delays.containsKey(POP) ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).singleElement().asString().contains(PUSH, POP, "+");
    }

    @Test
    void aSiteThatNeverRunsCostsNothing() {
        boards.neverRuns = POP;
        Rack rack = sweep("counts: 1-5", 1, (delays, live) -> Verdict.PASS);

        assertThat(keys(rack)).noneMatch(it -> it.startsWith(POP));
        assertThat(rack.points("reason", "dead")).hasSize(5);
    }

    @Test
    void hooksThatDoNotFitAreHalved() {
        boards.room = 2;
        Rack rack = sweep("delays: live", 2, lateReader(51));

        assertThat(rack.findings()).containsExactly(PUSH + ":live mismatch 51-100");
        assertThat(rack.points("delays", "live")).hasSize(600);
    }

    @ParameterizedTest
    @CsvSource({"1-3, 0, compile error", "'1,2000', 99, at most 1023 fillers"})
    void whatCannotBeLiveIsCompiledAndTheReportSaysWhy(String counts, int room, String why) {
        boards.room = room;
        Rack rack = sweep("delays: live, counts: '" + counts + "'", 1, (delays, live) -> Verdict.PASS);

        assertThat(rack.points("delays", "live")).isEmpty();
        assertThat(rack.points("status", "done"))
                .hasSameSizeAs(rack.points("delays", "compiled"))
                .isNotEmpty();
        assertThat(rack.json().get("notes").toString()).contains(why);
    }

    @Test
    void oneCoreIsDelayedLive() {
        Rack rack = sweep(
                "delays: live, counts: 9, escalate: [cores], cores: [{x: 1, y: 0}]",
                1,
                (delays, live) -> delays.containsKey(PUSH + "@1,0") ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).containsExactly(PUSH + ":core1.0:live mismatch 9");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void aNoisySweepEndsWithNoFalseFindingAndItsJournalGivesTheSameReport(int seed) {
        var random = new SplittableRandom(seed);
        LiveBoards.Race race = lateReader(15);
        Rack rack = sweep(
                "counts: 1-30",
                1 + seed % 3,
                (delays, live) -> random.nextDouble() < 0.02 ? Verdict.MISMATCH : race.run(delays, live));

        assertThat(rack.findings()).singleElement().asString().startsWith(PUSH + ":live mismatch");
        Planner restarted = rack.freshPlanner();
        rack.journal.forEach(it -> it.accept(restarted));
        assertThat(rack.report(restarted, "json")).isEqualTo(rack.report("json"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "first-finding"})
    void aFindingsExplanationStartsNoEscalation(String stop) {
        Rack rack = sweep("counts: 100, escalate: [coarse, pairs], stop: " + stop, 2, lateReader(51));

        assertThat(rack.findings()).hasSize(1);
        assertThat(rack.json().at("/escalations/tried")).isEmpty();
    }

    @Test
    void aFindingThatShowsOnlyLiveDoesNotStopAnAutoSweep() {
        Rack rack = sweep(
                "counts: 1-20, stop: first-finding",
                1,
                (delays, live) -> delays.getOrDefault(live ? POP : PUSH, 0) == 7 ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).containsExactlyInAnyOrder(POP + ":live mismatch 7", PUSH + " mismatch 7");
    }

    @Test
    void aSweepEndsAlthoughItsOnlyBoardStopsGivingValidRunsDuringACheck() {
        var hit = new AtomicBoolean();
        Rack rack = sweep(
                "counts: 1-3",
                1,
                (delays, live) -> hit.get()
                        ? Verdict.SKIP
                        : delays.containsKey(PUSH) && hit.compareAndSet(false, true) ? Verdict.MISMATCH : Verdict.PASS);

        assertThat(rack.findings()).isEmpty();
        assertThat(rack.points("status", "pending")).isEmpty();
    }

    @Test
    void aBudgetEndsThePointsButNotTheConfirmationOfAHit() {
        Rack rack =
                boards.rack("budget: 100s, actors: {reader: {file: r.cpp}, unpack: {file: c.cpp}}", 1, lateReader(51));
        rack.runTime = Duration.ofSeconds(1);

        assertThat(rack.finish().message()).startsWith("Reproduced").endsWith("The budget ran out.");
        assertThat(rack.json().at("/findings/0/compiled/failures").asInt()).isPositive();
        assertThat(rack.points("reason", "out of budget")).hasSizeGreaterThan(500);
    }

    @Test
    void aBudgetLeavesOutCompiledPointsAndClaimsOnlyTheRunsThatWereMade() {
        Rack roomy = sweep("counts: 1-4, budget: 1h", 1, (delays, live) -> Verdict.PASS);
        assertThat(roomy.points("delays", "compiled")).isEmpty();

        Rack tight = boards.rack(
                "budget: 300s, actors: {reader: {file: r.cpp}, unpack: {file: c.cpp}}",
                1,
                (delays, live) -> Verdict.PASS);
        tight.runTime = Duration.ofSeconds(1);
        assertThat(tight.finish().message()).contains("points of 1 run. The budget ran out.");
        assertThat(tight.json().get("rate_ruled_out").asDouble()).isEqualTo(0.95);
    }
}
