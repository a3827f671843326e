package dev.ttfleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    /** A command that failed early would leave the classes of its later steps out of the archive. */
    @Test
    void eachCommandGetsAsFarAsPrintingItsAnswer() throws Exception {
        var output = new ByteArrayOutputStream();

        Rehearsal.run(output);

        assertThat(output.toString(StandardCharsets.UTF_8))
                .contains("SUBMITTED", "\"seconds_left\"", "Job 1", "idle", "Exit codes:")
                .doesNotContain("ttfleet: ");
    }
}
