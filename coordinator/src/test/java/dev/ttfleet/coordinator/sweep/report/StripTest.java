package dev.ttfleet.coordinator.sweep.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.sweep.odds.Tally;
import org.junit.jupiter.api.Test;

class StripTest {
    @Test
    void aBinCountsItsPointsAsTheyAreDone() {
        var clean = new Measurement(Measurement.Status.DONE, Tally.NONE, "a0", null, null, null);
        Strip before = Strip.pending(205).with(0, clean);
        var done = new int[69];
        done[0] = 1;
        assertThat(before.doneInEachBin()).isEqualTo(done);

        Strip after = before.with(2, clean).with(100, clean).with(204, clean).skippedFrom(150, "max_hangs");
        assertThat(before.doneInEachBin()).isEqualTo(done);
        done[0] = 2;
        done[33] = 1;
        done[68] = 1;
        assertThat(after.doneInEachBin()).isEqualTo(done);
    }
}
