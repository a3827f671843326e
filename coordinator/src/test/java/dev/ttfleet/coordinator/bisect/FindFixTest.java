package dev.ttfleet.coordinator.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.bisect.search.Mark;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FindFixTest {
    private final FakeRepository line = FakeRepository.linear(32);

    @Test
    void theCommitThatMendedItIsNamedInThoseWords() {
        Bisected bisect = Bisected.run(line, "old: c0, new: c30, find: fix", Truth.failing(n -> n < 12));

        assertThat(bisect.culprit()).isEqualTo(12);
        assertThat(bisect.message()).startsWith("The commit that mended it is " + line.shortId(12));
        assertThat(bisect.json().get("reason").asText()).isEqualTo("first-fixed");
        assertThat(bisect.probesOf(12))
                .isNotEmpty()
                .allMatch(probe -> probe.reading().mark() == Mark.GOOD);
        assertThat(bisect.report("md"))
                .containsPattern(line.shortId(11) + " \\| bad")
                .containsPattern(line.shortId(12) + " \\| good")
                .doesNotContain("first bad");
        assertThat(bisect.report("log")).contains("--term-new=fixed", "git bisect fixed " + line.id(12));
    }

    @Test
    void aFailureRateThatFellAndAMetricThatRoseAreFixesToo() {
        var random = new Random(1);
        Bisected flaky =
                Bisected.run(line, "good: c0, find: fix, flaky: true", Truth.flaky(n -> n < 20, 0, 0.3, random));
        Bisected faster = Bisected.run(
                line, "good: c0, find: fix, metric: {pattern: x}", Truth.noisy(n -> n >= 7, 0.1, 0.01, random));

        assertThat(flaky.culprit()).isEqualTo(20);
        assertThat(flaky.message()).contains("lowers the failure rate");
        assertThat(faster.culprit()).isEqualTo(7);
        assertThat(faster.message()).contains("raises the metric");
    }

    @Test
    void endsThatAreNotWhatTheJobSaysGiveNoFix() {
        assertThat(Bisected.run(line, "good: c0, find: fix", Truth.failing(n -> true))
                        .message())
                .startsWith("The new end")
                .contains("tested bad twice");
        assertThat(Bisected.run(line, "good: c0, find: fix", Truth.failing(n -> false))
                        .message())
                .startsWith("The old end")
                .contains("tested good twice", "flaky");
        assertThat(Bisected.run(line, "good: c0", Truth.failing(n -> n < 12)).message())
                .contains("set find: fix");
    }
}
