package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UnstableOutputTest {
    private final FakeRepository line = FakeRepository.linear(20);

    private static Run leaving(String content) {
        return Fixtures.run(Verdict.PASS)
                .withProducts(Map.of("out/kernel.cpp", new Run.Output(content, null)), Map.of());
    }

    @Test
    void findsTheCommitFromWhichRunsDiffer() {
        var random = new Random(1);
        Truth truth = Truth.of(
                (commit, board) -> leaving(commit + (commit >= 13 && random.nextDouble() < 0.4 ? "23" : "24")));
        for (String more : List.of("", ", flaky: true")) {
            Bisected bisect = Bisected.run(line, "good: c0, outputs: [out/*.cpp]" + more, truth);
            assertThat(bisect.culprit()).isEqualTo(13);
            assertThat(bisect.report("md")).contains("2 different outputs");
        }
    }

    @Test
    void aCommitThatFailsOrLeavesNoFileIsUntestable() {
        var random = new Random(1);
        Truth truth = Truth.of((commit, board) -> switch (commit) {
            case 11 -> Fixtures.run(Verdict.ERROR);
            case 12 -> Fixtures.run(Verdict.PASS);
            default -> leaving(commit >= 13 && random.nextBoolean() ? "23" : "24");
        });
        assertThat(Bisected.run(line, "good: c0, outputs: out/*.cpp", truth).candidates())
                .containsExactly(11, 12, 13);
    }

    @Test
    void refusesAMetricBesideOutputs() {
        assertThatThrownBy(() -> line.plan("good: c0, outputs: x, metric: {pattern: x}"))
                .hasMessageContaining("bisect.metric cannot go with outputs");
    }
}
