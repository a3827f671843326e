package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.sweep.plan.Rules;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The short ways to a position's first finding, and what they must not get wrong. */
class HasteTest {
    private static final SweepPlan PLAN = Jobs.manual("counts: 0-40, " + Jobs.MATH);
    private static final int SEEDS = 25;

    private static Rack.Silicon at20(double rate, Verdict verdict) {
        return shot -> shot.fails(shot.at("math:start", 20, 20) ? rate : 0, verdict);
    }

    private static double secondsToConfirm(Rack rack) {
        var timed = new TimedRack(rack);
        return timed.untilFinding().orElseThrow() - timed.firstHit();
    }

    @Test
    void threeBoardsConfirmAHangWithOneResetEach() {
        var rack = new Rack(PLAN, 8, 1, at20(1, Verdict.HANG));
        assertThat(secondsToConfirm(rack))
                .isLessThan(
                        0.6 * secondsToConfirm(new Rack(Jobs.under(Rules.EAGER, PLAN), 8, 1, at20(1, Verdict.HANG))));
        JsonNode finding = rack.json().at("/findings/0");
        assertThat(finding.get("confirmed_on")).hasSize(3).isEqualTo(finding.get("shown_on"));
        assertThat(rack.json().get("confirmations"))
                .hasSize(3)
                .allMatch(it -> it.get("hangs").asInt() == 1);
        assertThat(rack.report("md")).contains("| shown on 3 |", "At count 20 on boards b", "3/3 = 100%", "0/180");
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
    void aPanelOutlivesItsHomeBoardOrAllTheOthers(boolean homeLeaves) {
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
    void aHitThatNoBoardRepeatsCostsEachOtherBoardOneUnitOfIt() {
        var runs = new AtomicInteger();
        var rack = new Rack(
                PLAN, 12, 1, shot -> shot.fails(shot.at("math:start", 21, 21) && runs.getAndIncrement() == 0 ? 1 : 0));
        assertThat(rack.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(runs.get()).isBetween(10 + 2 * 20, 10 + 8 * 20);
        assertThat(rack.report("md")).doesNotContain("neither confirmed nor cleared");
    }

    @Test
    void aSteadyFailureIsConfirmedByTheUnitAfterTheHeldPoint() {
        var rack = new Rack(PLAN, 8, 1, at20(1, Verdict.MISMATCH));
        assertThat(secondsToConfirm(rack)).isEqualTo(15 + 18);
        assertThat(rack.planner.progress().findings())
                .singleElement()
                .asString()
                .contains("20/20 runs, baseline 0/10");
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

    /** One run at count 21 fails, and so does a share of all later runs. The first other board to run it goes bad. */
    private static final class Mishap implements Rack.Silicon {
        private final Verdict how;
        private final double noise;
        private @Nullable Board home;
        private @Nullable Board bad;

        Mishap(Verdict how, double noise) {
            this.how = how;
            this.noise = noise;
        }

        @Override
        public Verdict run(Rack.Shot shot) {
            if (shot.at("math:start", 21, 21)) {
                if (home == null) {
                    home = shot.board();
                    return Verdict.MISMATCH;
                }
                if (bad == null && !shot.board().equals(home)) {
                    bad = shot.board();
                }
            }
            return shot.board().equals(bad) ? how : shot.fails(home == null ? 0 : noise);
        }
    }

    @ParameterizedTest
    @CsvSource({"MISMATCH, 0", "ERROR, 0", "MISMATCH, 0.005", "MISMATCH, 0.02"})
    void aLentBoardThatGoesBadMakesNoFindingAndItsRunsAreReported(Verdict how, double noise) {
        int lent = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            var mishap = new Mishap(how, noise);
            var rack = new Rack(PLAN, 8, seed, mishap);
            rack.finish();
            assertThat(rack.findings()).noneMatch(it -> it.contains("21"));
            Board bad = mishap.bad;
            if (bad != null) {
                lent++;
                assertThat(rack.json().get("confirmations"))
                        .anyMatch(it -> it.get("board").asText().equals(bad.id())
                                && it.get("runs").asInt() == 20);
            }
        }
        assertThat(lent).isGreaterThan(SEEDS / 2);
    }

    @Test
    void aLentUnitThatTestedNothingClearsNothing() {
        var empty = new ArrayList<JsonNode>();
        for (int seed = 0; seed < SEEDS; seed++) {
            var home = new AtomicReference<Board>();
            var rack = new Rack(PLAN, 8, seed, shot -> {
                if (!shot.at("math:start", 21, 21)) {
                    return Verdict.PASS;
                }
                if (home.compareAndSet(null, shot.board())) {
                    return Verdict.MISMATCH;
                }
                return shot.board().equals(home.get()) ? Verdict.PASS : Verdict.SKIP;
            });
            rack.finish();
            rack.json().get("confirmations").forEach(it -> {
                if (it.get("runs").asInt() == 0) {
                    empty.add(it);
                }
            });
        }
        assertThat(empty).isNotEmpty().noneMatch(it -> it.get("decided").asBoolean());
    }

    @Test
    void aCleanLentBoardIsReportedAndFollowedUpHoweverLateItAnswers() {
        int cleanBoardsHeard = 0;
        for (int seed = 0; seed < 4 * SEEDS; seed++) {
            var rack = new Rack(
                    PLAN,
                    4,
                    seed,
                    shot -> shot.fails(
                            shot.at("math:start", 20, 20) && !shot.board().id().equals("b3") ? 0.4 : 0));
            rack.finish();
            if (rack.observations.stream().anyMatch(it -> it.key().equals("math:start:20/wormhole/0/b3"))) {
                cleanBoardsHeard++;
                assertThat(rack.json().get("confirmations"))
                        .anyMatch(it -> it.get("board").asText().equals("b3"));
                assertThat(rack.findings()).allMatch(it -> it.contains("only on"));
            }
        }
        assertThat(cleanBoardsHeard).isGreaterThan(SEEDS);
    }

    /** Of the findings of a rare race on the boards whose ids match, the share that is said to show on some boards only. */
    private static double shareConfined(Rules rules, String boards) {
        var findings = new ArrayList<String>();
        for (int seed = 0; seed < 4 * SEEDS; seed++) {
            var rack = new Rack(
                    Jobs.under(rules, PLAN),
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
    void pooledRunsStillTellARaceOnSomeBoardsFromOneOnAll() {
        assertThat(shareConfined(Rules.JOINT, "b[01]")).isGreaterThan(shareConfined(Rules.EAGER, "b[01]") - 0.05);
        assertThat(shareConfined(Rules.JOINT, "b.")).isZero();
    }

    @Test
    void aJournalIsReadUnderTheRulesThatItWasWrittenUnder() {
        SweepPlan stored = Jobs.under(Rules.EAGER, PLAN);
        var rack = new Rack(stored, 8, 1, at20(1, Verdict.HANG));
        rack.finish();
        assertThat(rack.json().get("confirmations"))
                .extracting(it -> it.get("hangs").asInt())
                .containsExactly(3, 1);
        assertThat(replayed(rack, stored)).isEqualTo(rack.report("json"));
        assertThat(replayed(rack, PLAN)).isNotEqualTo(rack.report("json"));
    }

    @Test
    void theSameResultsAloneGiveTheSamePanels() {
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
