package dev.ttfleet.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedactionTest {
    @TempDir
    Path folder;

    @Test
    void resultQuotesNoSecret() throws IOException {
        var run = new Run(
                Verdict.ERROR,
                1,
                Duration.ZERO,
                "exit code 1: hunter22",
                Map.of(),
                Map.of("out", new Run.Output("hash", "key=hunter22")),
                Map.of(),
                false,
                null);
        var result = new Result(
                Outcome.INVALID,
                "setup said hunter22",
                List.of(run),
                Timings.none(Instant.EPOCH),
                Compiled.UNKNOWN,
                null);

        assertThat(Json.text(Redaction.of(
                        result, Spool.open(folder, List.of("hunter22")).secrets())))
                .isEqualTo(Json.text(result).replace("hunter22", "[redacted]"));
    }
}
