package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.FollowUps;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FollowUpsTest {
    private static final String CUT =
            "{name: cut, text: \"--- a/compute.cpp\\n+++ b/compute.cpp\\n@@ -4 +4 @@\\n-void kernel_main() {}\\n+void kernel_main() { return; }\\n\"}";

    private static Rack finished(String keys, long seed, Rack.Silicon silicon) {
        var rack = new Rack(Jobs.manual(keys), 3, seed, silicon);
        rack.finish();
        return rack;
    }

    private static int mathCount(Rack.Shot shot) {
        return Integer.parseInt(
                shot.text(new Jobs(), "compute.cpp").replaceFirst("(?s)#define NOP_COUNT (\\d+).*", "$1"));
    }

    @Test
    void pairsTryEveryCombinationWithinTheBudgetAndSampleBeyondIt() {
        Rack all = finished(
                "counts: 1-5, escalate: pairs, " + Jobs.MATH_AND_READER,
                1,
                shot -> shot.fails(shot.at("reader:start:4+math:start", 2, 3) ? 1 : 0));
        assertThat(all.points("status", "done")).hasSize(10 + 25);
        assertThat(all.findings()).containsExactly("reader:start:4+math:start mismatch 2-3");
        assertThat(all.json().at("/findings/0/with"))
                .hasToString("{\"actor\":\"reader\",\"position\":\"start\",\"count\":4}");
        assertThat(finished("counts: 1-50, escalate: pairs, " + Jobs.MATH_AND_READER, 1, shot -> Verdict.PASS)
                        .points("status", "done"))
                .hasSize(100 + 1000);
    }

    @Test
    void anEscalationInheritsEvenASampleOfPairs() {
        Rack first = finished(
                "counts: 1-9, escalate: pairs, max_pairs: 20, " + Jobs.MATH_AND_READER,
                1,
                shot -> shot.fails(mathCount(shot) == 2000 ? 1 : 0));
        Rack second = first.followUp("escalate", "{}");
        second.finish();
        assertThat(second.findings()).containsExactly("math:start:nops mismatch 2000");
        assertThat(second.observations)
                .allMatch(it -> it.key().contains(":nops:") || it.key().startsWith("baseline/"));
        assertThat(second.points("status", "done")).hasSize(18 + 20 + 14);
    }

    @Test
    void aSweepWithAFindingIsEscalatedOnRequestOnly() {
        Rack first = finished(
                "counts: 1-3, escalate: coarse, " + Jobs.MATH,
                1,
                shot -> shot.fails(shot.at("math:start", 2, 2) ? 1 : 0));
        assertThat(first.points("unit", "nops")).isEmpty();
        Rack second = first.followUp("escalate", "{steps: coarse}");
        second.finish();
        assertThat(second.points("unit", "nops")).hasSize(14);
    }

    @Test
    void twoRefsShowWhetherAFixHolds() {
        String keys = "counts: 1-9, refs: [main, fix/race], " + Jobs.MATH;
        Rack fixed = finished(keys, 1, shot -> shot.fails(shot.at("main@math:start", 4, 5) ? 1 : 0));
        assertThat(fixed.json().get("message").asText())
                .endsWith("main still fails, and fix/race is clean over the whole range.");
        assertThat(fixed.json().get("confirmations"))
                .extracting(it -> it.get("point").asText())
                .contains("fix_race@math:start:4", "fix_race@math:start:5");
        assertThat(finished(keys, 1, shot -> shot.fails(mathCount(shot) == 4 ? 1 : 0))
                        .json()
                        .get("message")
                        .asText())
                .endsWith("fix/race is not clean; main fails too.");
        assertThat(finished(keys, 1, shot -> Verdict.PASS).json().get("message").asText())
                .contains("says nothing about the fix");
    }

    @Test
    void aReplayGivesTheRateOnTheBoardThatShowedIt() {
        Rack sweep = finished(
                "counts: 1-16, " + Jobs.MATH,
                1,
                shot -> shot.fails(
                        shot.at("math:start", 1, 16) && shot.board().id().equals("b2") ? 1 : 0));
        Rack replay = sweep.followUp("replay", "{point: 'math:start:7', runs: 40}");
        assertThat(replay.finish().message())
                .startsWith(
                        "Reproduced. math:start:7 on board b2: mismatch in 40/40 = 100% (91% to 100%) of runs; with no delay, 0/40");
        assertThat(replay.json().at("/points/0/mismatches").asInt()).isEqualTo(40);
        assertThat(replay.report("md")).contains("simulated", "40/40");
        assertThat(sweep.followUp("replay", "{point: 'math:start:7', board: B0}")
                        .finish()
                        .standing())
                .isEqualTo(Conclusion.Standing.CLEAN);
        assertThat(replay.export("{}").get("delay.patch"))
                .contains("-#define NOP_COUNT 0\n-#define NOP_THREAD 0\n+#define NOP_COUNT 7\n+#define NOP_THREAD 1\n");
        assertThat(sweep.diff("math:start:7")).isEqualTo(replay.export("{}").get("delay.patch"));
        assertThatThrownBy(() -> sweep.diff("math:strat:7")).hasMessageContaining("did you mean math:start:7?");
        assertThatThrownBy(() -> replay.diff("math:start:7")).hasMessageContaining("name that sweep");
        assertThatThrownBy(() -> sweep.followUp("replay", "{point: 'math:start:17'}"))
                .hasMessageContaining("the counts there are 1-16");
        assertThatThrownBy(() -> sweep.followUp("minimize", "{}")).hasMessageContaining("nothing to shrink");
        assertThatThrownBy(() -> sweep.followUp("minimize", "{point: 'math:after_wait:1'}"))
                .hasMessageContaining("causes no failure");
    }

    @Test
    void minimizeShrinksNudgesAndKeepsOnlyWhatHoldsTheSameFailure() {
        for (Verdict failure : List.of(Verdict.MISMATCH, Verdict.HANG)) {
            Rack sweep = finished(
                    "counts: 1-9, minimize: {parameters: {WIDTH: 4096, LOOPS: [9, 5, 1], TILES: [2, 1]}}, actors: {math: {file: compute.cpp, positions: start}}",
                    1,
                    shot -> {
                        Map<String, String> env = shot.unit().trial().env();
                        int width = Integer.parseInt(env.get("WIDTH"));
                        if (env.get("LOOPS").equals("1")) {
                            return failure;
                        }
                        boolean inWindow = width >= 32 && mathCount(shot) == (width > 64 ? 5 : 8);
                        return !inWindow ? Verdict.PASS : env.get("TILES").equals("1") ? Verdict.NAN : failure;
                    });
            Rack minimize = sweep.followUp("minimize", "{patches: [" + CUT + "]}");
            assertThat(minimize.finish().message())
                    .startsWith("The smallest case is WIDTH=32, LOOPS=5, TILES=2, cut, count 8: " + Json.word(failure));
            assertThat(minimize.report("md")).contains("fails without the delay", "rate fell");
            assertThat(minimize.json().at("/smallest/parameters/WIDTH").asText())
                    .isEqualTo("32");
            assertThat(minimize.export("{}").get("delay.patch"))
                    .contains("+#define NOP_COUNT 8", "+void kernel_main() { return; }");
            assertThat(minimize.export("{}").get("reproduce.sh")).contains("'WIDTH=32'");
        }
    }

    @Test
    void aPatchThatDoesNotApplyIsRefusedAtSubmission() {
        assertThatThrownBy(
                        () -> Jobs.manual("minimize: {patches: [" + CUT.replace("-void", "-int") + "]}, " + Jobs.MATH))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("does not apply to compute.cpp");
    }

    @Test
    void aReproducerHoldsNoSecretAndShowsOthersOnlyHarmlessValues() {
        Rack sweep = finished(
                "counts: 1-9, minimize: {parameters: {MODEL: [own-model, a], HF_TOKEN: [hunter22, a], WIDTH: 64}}, actors: {math: {file: compute.cpp, positions: start}}",
                1,
                shot -> shot.fails(mathCount(shot) == 5 ? 1 : 0));
        assertThat(sweep.export("{}").get("reproduce.sh"))
                .contains("'MODEL=own-model'", "withheld=('HF_TOKEN')")
                .doesNotContain("hunter22");
        assertThat(sweep.export("{}", FollowUps.Audience.OTHERS).get("reproduce.sh"))
                .contains("'WIDTH=64'", "withheld=('HF_TOKEN' 'MODEL')")
                .doesNotContain("own-model", "hunter22");
    }
}
