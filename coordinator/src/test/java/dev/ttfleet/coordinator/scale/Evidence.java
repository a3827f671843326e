package dev.ttfleet.coordinator.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Results of the size and variety that real agents send: each run has its own time, and each point its own code. */
final class Evidence {
    static final String BISECTED = "./bisected";
    static final String FAILING_POINT = "math:p1:101";

    private static final Pattern WINDOW = Pattern.compile("math:p1:10[0-3]/");
    private static final List<List<String>> KERNELS = List.of(
            List.of("unpack", "compute", "trisc0"),
            List.of("math", "compute", "trisc1"),
            List.of("pack", "compute", "trisc2"),
            List.of("reader", "reader", "ncrisc"),
            List.of("writer", "writer", "brisc"));

    private final Set<String> badCommits;
    private final Random random;

    Evidence(Set<String> badCommits, Random random) {
        this.badCommits = badCommits;
        this.random = random;
    }

    /** Whether a sweep's findings are the window and nothing else. */
    static boolean isThePlanted(JsonNode findings) {
        JsonNode first = findings.path(0);
        return findings.size() == 1
                && first.path("kind").asText().equals("mismatch")
                && first.path("point").asText().startsWith("math:p1:")
                && first.path("counts").toString().equals("[100,101,102,103]");
    }

    Result of(Assignment assignment) {
        Unit unit = assignment instanceof Assignment.OfUnit run ? run.unit() : null;
        var timings = new Timings(
                Instant.now(), Duration.ZERO, Duration.ZERO, Duration.ofMillis(9000 + random.nextInt(2000)));
        if (unit == null) {
            return Fixtures.completed(List.of(), timings);
        }
        boolean fails = unit.trial().command().equals(BISECTED)
                ? badCommits.contains(unit.tree().source().checkout().commit())
                : WINDOW.matcher(unit.key()).lookingAt();
        List<Run> runs = new ArrayList<>();
        for (int run = 0; run < unit.trial().runs(); run++) {
            runs.add(new Run(
                    fails ? Verdict.MISMATCH : Verdict.PASS,
                    null,
                    Duration.ofMillis(500 + random.nextInt(500)),
                    fails ? "AssertionError: PCC 0.97 < 0.99" : null,
                    Map.of()));
        }
        List<Compiled.Binary> binaries = new ArrayList<>();
        for (List<String> kernel : KERNELS) {
            String code = unit.key().startsWith(kernel.get(0))
                    ? HexFormat.of().toHexDigits(random.nextLong())
                    : "5a1e0ddba11ad0e5";
            binaries.add(new Compiled.Binary(kernel.get(1), kernel.get(2), code));
        }
        return new Result(
                Outcome.COMPLETED,
                null,
                runs,
                timings,
                new Compiled("JIT cache stats: 4/5 hits (80.0%)", binaries, List.of(), List.of()),
                null);
    }
}
