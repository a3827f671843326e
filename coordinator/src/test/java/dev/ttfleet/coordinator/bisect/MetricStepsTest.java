package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricStepsTest {
    private final FakeRepository line = FakeRepository.linear(64);

    private static Truth slowed(
            Map<Integer, Double> steps, double noise, long seed, BiPredicate<Integer, Integer> descends) {
        var random = new Random(seed);
        return Truth.of((commit, board) -> Truth.measured((500 + board.id().hashCode() % 16)
                * (1 + noise * random.nextGaussian())
                * steps.entrySet().stream()
                        .filter(step -> descends.test(commit, step.getKey()))
                        .mapToDouble(step -> 1 + step.getValue())
                        .reduce(1, (one, other) -> one * other)));
    }

    private Bisected bisect(Map<Integer, Double> steps, double noise, long seed, String more) {
        return Bisected.run(
                line, "good: c0, metric: {pattern: x" + more + "}", slowed(steps, noise, seed, line::descends));
    }

    private static List<Integer> steps(Bisected bisect) {
        return bisect.json()
                .get("steps")
                .valueStream()
                .map(it -> bisect.repository().number(it.get("commit").asText()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void twoEqualStepsAreBothFoundUnderNoise(long seed) {
        assertThat(steps(bisect(Map.of(11, -0.04, 45, -0.04), 0.015, seed, ""))).containsExactly(11, 45);
    }

    @Test
    void theCulpritIsTheLargestAndEachHasItsOwnSize() {
        Bisected bisect = bisect(Map.of(1, -0.03, 30, -0.05, 31, -0.1, 64, -0.04), 0.002, 1, "");

        assertThat(steps(bisect)).containsExactly(1, 30, 31, 64);
        assertThat(bisect.json().get("culprit").asText()).isEqualTo(line.id(31));
        assertThat(bisect.json().at("/steps/1/change").asDouble()).isCloseTo(-0.05, within(0.005));
        assertThat(bisect.json().at("/effect/change").asDouble()).isCloseTo(-0.1, within(0.005));
        assertThat(bisect.json().get("warnings")).isEmpty();
        assertThat(bisect.message()).startsWith("The metric changes in 4 steps");
    }

    @Test
    void oneStepThatExplainsTheEndsTakesOneSearch() {
        Bisected bisect = bisect(Map.of(20, -0.07), 0.002, 1, "");

        assertThat(steps(bisect)).containsExactly(20);
        assertThat(bisect.json().get("stages")).hasSize(1);
    }

    @Test
    void aThresholdHasOneStepWhereItIsCrossed() {
        assertThat(steps(bisect(Map.of(11, -0.1, 45, -0.1), 0, 1, ", threshold: 430")))
                .containsExactly(45);
    }

    @Test
    void aStepThatIsHiddenIsSaidToBeLeft() {
        Truth truth =
                slowed(Map.of(11, -0.2, 45, -0.05), 0.002, 1, line::descends).withBroken(commit -> commit == 44);
        Bisected bisect = Bisected.run(line, "good: c0, metric: {pattern: x}", truth);

        assertThat(steps(bisect)).containsExactly(11);
        assertThat(bisect.json().get("warnings").toString())
                .contains("more than the steps that were found add up to", line.shortId(44));
    }

    @Test
    void aMergeIsNotBlamedForAStepOnItsBranches() {
        FakeRepository merged = FakeRepository.of(new int[][] {{}, {0}, {1}, {1}, {2, 3}, {4}, {5}});
        Bisected bisect = Bisected.run(
                merged,
                "good: c0, metric: {pattern: x}",
                slowed(Map.of(3, -0.2, 6, -0.05), 0.002, 1, merged::descends));

        assertThat(steps(bisect)).containsExactly(3, 6);
    }

    @Test
    void aHiddenStepDoesNotEndTheSearch() {
        Truth truth =
                slowed(Map.of(11, -0.2, 45, -0.05), 0.002, 1, line::descends).withBroken(commit -> commit == 10);
        Bisected bisect = Bisected.run(line, "good: c0, metric: {pattern: x}", truth);

        assertThat(bisect.outcome()).isEqualTo("ambiguous");
        assertThat(bisect.message()).contains(line.shortId(10), "also changes at origin " + line.shortId(45));
    }
}
