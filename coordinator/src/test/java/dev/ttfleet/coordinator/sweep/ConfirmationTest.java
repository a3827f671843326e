package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the confirmation of a hit must not get wrong. */
class ConfirmationTest {
    private static final SweepPlan PLAN = Jobs.manual("counts: 0-40, " + Jobs.MATH);
    private static final int SEEDS = 25;

    private static Rack.Silicon at20(double rate, Verdict verdict) {
        return shot -> shot.fails(shot.at("math:start", 20, 20) ? rate : 0, verdict);
    }

    @Test
    void aHangIsConfirmedWithThreeResetsAndTriedOnAnotherBoardWithOne() {
        var rack = new Rack(PLAN, 8, 1, at20(1, Verdict.HANG));
        rack.finish();
        assertThat(rack.json().at("/findings/0/confirmed_on")).hasSize(1);
        assertThat(rack.json().get("confirmations"))
                .extracting(it -> it.get("hangs").asInt())
                .containsExactly(3, 1);
    }

    @Test
    void aHangOnOneBoardKeepsThatBoardsNameAndRate() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var rack = new Rack(
                    PLAN,
                    4,
                    seed,
                    shot -> shot.fails(
                            shot.at("math:start", 20, 22) && shot.board().id().equals("b1") ? 1 : 0, Verdict.HANG));
            rack.finish();
            if (rack.hangs > 0) {
                assertThat(rack.findings()).containsExactly("math:start hang 20-22 only on [b1]");
                assertThat(rack.json().at("/findings/0/confirmation/rate").asDouble())
                        .isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCandidateOutlivesItsBoardOrAllTheOthers(boolean homeLeaves) {
        for (int seed = 0; seed < SEEDS; seed++) {
            var rack = new Rack(PLAN, 3, seed, at20(1, Verdict.HANG));
            var left = new AtomicBoolean();
            rack.afterEachResult = () -> {
                Observation last = rack.observations.get(rack.observations.size() - 1);
                if (last.key().startsWith("math:start:20/wormhole/0/") && !left.getAndSet(true)) {
                    String home = rack.points("id", "math:start:20")
                            .get(0)
                            .get("board")
                            .asText();
                    rack.boards.removeIf(it -> it.id().equals(home) == homeLeaves);
                }
            };
            rack.finish();
            assertThat(rack.findings()).containsExactly("math:start hang 20");
        }
    }

    @Test
    void aHitThatDoesNotRepeatCostsOneRound() {
        var runs = new AtomicInteger();
        var rack = new Rack(
                PLAN, 12, 1, shot -> shot.fails(shot.at("math:start", 21, 21) && runs.getAndIncrement() == 0 ? 1 : 0));
        assertThat(rack.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(runs.get()).isEqualTo(10 + 20);
        assertThat(rack.report("md")).doesNotContain("neither confirmed nor cleared");
    }

    @Test
    void aBoardThatGoesBadAfterItsBaselineMakesNoFinding() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var runs = new AtomicInteger();
            int good = 10 * (1 + seed % 5);
            var rack = new Rack(
                    PLAN,
                    4,
                    seed,
                    shot -> shot.fails(shot.board().id().equals("b0") && runs.getAndIncrement() >= good ? 1 : 0));
            assertThat(new TimedRack(rack).untilFinding()).isEmpty();
        }
    }

    /** Of the findings of a rare race on the boards whose ids match, the share that is said to show on some boards only. */
    private static double shareConfined(String boards) {
        var findings = new ArrayList<String>();
        for (int seed = 0; seed < 4 * SEEDS; seed++) {
            var rack = new Rack(
                    PLAN,
                    8,
                    seed,
                    shot -> shot.fails(
                            shot.at("math:start", 10, 30) && shot.board().id().matches(boards) ? 0.15 : 0));
            rack.finish();
            findings.addAll(rack.findings());
        }
        return (double) findings.stream().filter(it -> it.contains("only on")).count() / findings.size();
    }

    @Test
    void aRareRaceOnSomeBoardsIsToldFromOneOnAll() {
        assertThat(shareConfined("b[01]")).isGreaterThan(0.5);
        assertThat(shareConfined("b.")).isZero();
    }

    @Test
    void anEscalationsResultsCountWhileAnEarlierHitIsConfirmedAgain() {
        SweepPlan plan = Jobs.manual("counts: 0-40, escalate: [coarse], " + Jobs.MATH);
        var runs = new AtomicInteger();
        var before = new Rack(
                plan, 2, 1, shot -> shot.fails(shot.at("math:start", 21, 21) && runs.getAndIncrement() == 0 ? 1 : 0));
        before.finish();
        var after = new Rack(plan, 2, 1, shot -> Verdict.PASS);
        before.observations.stream()
                .filter(it -> !it.key().startsWith("math:start:21/wormhole/0/"))
                .forEach(after::deliver);
        assertThat(after.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(after.points("status", "done")).hasSameSizeAs(before.points("status", "done"));
    }

    @Test
    void theSameResultsAloneGiveTheSameReport() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var rack = new Rack(PLAN, 8, seed, at20(0.2, seed % 2 == 0 ? Verdict.HANG : Verdict.MISMATCH));
            rack.finish();
            assertThat(replayed(rack, PLAN)).isEqualTo(rack.report("json"));
        }
    }

    private static String replayed(Rack rack, SweepPlan plan) {
        Planner again = new SweepKind().planner(plan, 1);
        rack.observations.forEach(again::observe);
        return rack.report(again, "json");
    }
}
