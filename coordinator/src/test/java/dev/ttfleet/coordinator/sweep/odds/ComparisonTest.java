package dev.ttfleet.coordinator.sweep.odds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Comparison ONE_HANG = new Comparison(new Rate(1, 1), new Rate(0, 60));
    private static final Comparison CLEAN = new Comparison(new Rate(0, 20), new Rate(0, 60));

    @Test
    void boardsWhereNothingFailedLeaveFishersTest() {
        var board = new Comparison(new Rate(9, 20), new Rate(2, 30));
        assertThat(Comparison.jointChance(List.of(CLEAN, board, CLEAN)))
                .isCloseTo(board.point().chanceAbove(board.baseline()), withinPercentage(1e-6));
    }

    @Test
    void theEvidenceOfBoardsMultiplies() {
        assertThat(Comparison.jointChance(List.of(ONE_HANG, ONE_HANG, ONE_HANG)))
                .isCloseTo(Math.pow(61, -3), withinPercentage(1e-6));
    }

    @Test
    void aFailureOfABaselineWeighsAgainst() {
        var against = new Comparison(new Rate(0, 20), new Rate(1, 60));
        assertThat(Comparison.jointChance(List.of(ONE_HANG, against)))
                .isCloseTo(1 - (60.0 / 61) * (60.0 / 80), withinPercentage(1e-6));
    }

    @Test
    void aBoardsRunsAreNeverComparedWithAnothersBaseline() {
        var sick = new Comparison(new Rate(20, 20), new Rate(0, 0));
        var healthy = new Comparison(new Rate(0, 0), new Rate(0, 600));
        assertThat(Comparison.jointChance(List.of(sick, healthy))).isEqualTo(1);
    }
}
