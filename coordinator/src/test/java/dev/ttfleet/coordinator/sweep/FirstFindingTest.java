package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A small, seeded share of the benchmark. */
class FirstFindingTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void aDefaultSweepConfirmsEveryKnownShapeSoonerThanOneCountAfterAnother(int boards) {
        List<FirstFinding.Times> trials = FirstFinding.REPORTED.stream()
                .map(it -> FirstFinding.trial(it, 9, boards, 1))
                .toList();
        assertThat(trials).noneMatch(it -> Double.isNaN(it.ours()));
        assertThat(FirstFinding.ratio(trials, FirstFinding.Times::serial)).isGreaterThan(1);
    }
}
