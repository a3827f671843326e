package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JudgementTest {
    private static final SweepPlan SMALL = Jobs.manual("counts: 0-16, " + Jobs.MATH);
    private static final int SEEDS = 25;

    private static void always(Rack.Silicon silicon, Consumer<Rack> check) {
        for (int seed = 0; seed < SEEDS; seed++) {
            var rack = new Rack(SMALL, 3, seed, silicon);
            rack.finish();
            check.accept(rack);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1, 0.5, 1})
    void aBaselineThatFailsIsNoRace(double rate) {
        always(
                shot -> shot.fails(rate),
                rack -> assertThat(rack.json().get("outcome").asText()).isEqualTo("nothing-reproduced"));
    }

    @Test
    void aBaselineThatAlwaysHangsCostsFewResets() {
        always(shot -> Verdict.HANG, rack -> {
            assertThat(rack.findings()).isEmpty();
            assertThat(rack.hangs).isLessThan(45);
        });
    }

    @Test
    void aWindowStandsOutOfAFlakyBaseline() {
        always(
                shot -> shot.fails(shot.at("math:start", 5, 6) ? 0.9 : 0.1),
                rack -> assertThat(rack.findings()).containsExactly("math:start mismatch 5-6"));
    }

    @Test
    void aRaceOnOneBoardNamesItAndItsWholeWindow() {
        always(
                shot -> shot.fails(
                        shot.at("math:start", 1, 16) && shot.board().id().equals("b1") ? 1 : 0),
                rack -> {
                    boolean met = rack.points("board", "b1").stream()
                            .anyMatch(it -> it.get("position").asText().equals("start"));
                    assertThat(rack.findings())
                            .isEqualTo(met ? List.of("math:start mismatch 1-16 only on [b1]") : List.of());
                });
    }

    @Test
    void aDelayThatCuresIsMasking() {
        always(shot -> shot.fails(shot.at("math:start", 2, 16) ? 0 : 0.9), rack -> {
            assertThat(rack.findings()).containsExactly("math:start masking 2-16");
            assertThat(rack.report("md")).contains("latency hazard", "upper edge");
        });
    }

    @Test
    void aSickBoardIsNamedAndHidesNoRace() {
        always(
                shot -> shot.fails(
                        shot.at("math:start", 16, 16) ? 1 : shot.board().id().equals("b0") ? 0.8 : 0),
                rack -> {
                    assertThat(rack.findings()).containsExactly("math:start mismatch 16");
                    assertThat(rack.report("md")).contains("Board b0 looks sick");
                });
    }

    @Test
    void aHangIsConfirmedWithFewResets() {
        always(shot -> shot.fails(shot.at("math:after_wait", 7, 7) ? 1 : 0, Verdict.HANG), rack -> {
            assertThat(rack.findings()).containsExactly("math:after_wait hang 7");
            assertThat(rack.hangs)
                    .as("the hit, three to confirm it, and at most two that were under way by then")
                    .isBetween(4, 6);
        });
    }

    @Test
    void architecturesAreNeverPooled() {
        var rack = new Rack(
                SMALL,
                2,
                1,
                shot -> shot.fails(shot.board().arch().equals("blackhole") && shot.at("math:start", 3, 3) ? 1 : 0));
        rack.boards.add(Rack.board("galaxy/3", "blackhole"));
        rack.finish();
        assertThat(rack.findings()).containsExactly("math:start mismatch 3");
        assertThat(rack.json().at("/findings/0/point").asText()).isEqualTo("math:start:3/blackhole");
        assertThat(rack.points("arch", "blackhole"))
                .hasSize(32)
                .allMatch(it -> it.get("board").asText().equals("galaxy/3"));
        assertThat(rack.points("arch", "wormhole"))
                .hasSize(32)
                .allMatch(it -> it.get("status").asText().equals("done"));
    }

    @Test
    void aTestThatFailsOnlyUnderFastDispatchIsToldApart() {
        var rack = new Rack(
                Jobs.manual("counts: 1-2, fast_dispatch_control: true, " + Jobs.MATH),
                2,
                1,
                shot -> shot.fails(shot.unit().trial().dispatch() == Trial.Dispatch.FAST ? 0.4 : 0));
        Conclusion conclusion = rack.finish();
        assertThat(conclusion.message()).contains("fails only under fast dispatch");
        assertThat(conclusion.standing()).isEqualTo(Conclusion.Standing.FINDING);
    }

    @Test
    void skipsAndCompileErrorsAreInvalid() {
        var skips = new Rack(Jobs.manual(Jobs.MATH), 3, 1, shot -> Verdict.SKIP);
        assertThat(skips.finish())
                .isEqualTo(new Conclusion(
                        "invalid", Conclusion.Standing.INVALID, "Nothing valid ran: the test was skipped"));
        assertThat(skips.observations).hasSizeLessThan(100);
        var errors = new Rack(SMALL, 3, 1, shot -> shot.at("math:start", 2, 2) ? Verdict.COMPILE_ERROR : Verdict.PASS);
        assertThat(errors.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(errors.points("status", "invalid"))
                .extracting(it -> it.get("id").asText())
                .containsExactly("math:start:2");
    }

    @Test
    void manualHooksThatChangeNoCodeAreInert() {
        var rack = new Rack(SMALL, 2, 1, shot -> Verdict.PASS);
        rack.jit = shot -> new Compiled(
                "JIT cache stats: 2/5 hits",
                List.of(new Compiled.Binary("compute", "trisc1", "same")),
                List.of(),
                List.of());
        assertThat(rack.finish().message()).startsWith("The sweep was inert");
        assertThat(rack.points("jit_cache", "JIT cache stats: 2/5 hits")).hasSize(32);
    }

    @Test
    void aFailureThatDoesNotRecurIsNoFindingButIsNamed() {
        var runs = new AtomicInteger();
        var rack = new Rack(
                SMALL, 3, 1, shot -> shot.fails(shot.at("math:start", 7, 7) && runs.getAndIncrement() == 0 ? 1 : 0));
        Conclusion conclusion = rack.finish();
        assertThat(conclusion.outcome()).isEqualTo("nothing-reproduced");
        assertThat(conclusion.message()).contains("a hit at math:start:7 unconfirmed");
    }

    @Test
    void aFixThatFailedOnceIsNotCalledClean() {
        var runs = new AtomicInteger();
        var rack = new Rack(
                Jobs.manual("counts: 1-9, refs: [main, fix], " + Jobs.MATH),
                3,
                1,
                shot -> shot.fails(
                        shot.at("main@math:start", 4, 4)
                                        || (shot.at("fix@math:start", 7, 7) && runs.getAndIncrement() == 0)
                                ? 1
                                : 0));
        assertThat(rack.finish().message()).contains("fix is not proven clean", "fix@math:start:7");
    }

    @Test
    void anOldRefThatFailsWithNoDelayStillFails() {
        var rack = new Rack(
                Jobs.manual("counts: 1-4, refs: [main, fix], " + Jobs.MATH),
                3,
                1,
                shot -> shot.fails(shot.subject().startsWith("main@") ? 1 : 0));
        assertThat(rack.finish().message()).endsWith("main still fails, and fix is clean over the whole range.");
    }
}
