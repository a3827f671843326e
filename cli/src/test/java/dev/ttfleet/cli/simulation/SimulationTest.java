package dev.ttfleet.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import java.util.ArrayList;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/**
 * Drives the real engine, store and agent state machines through seeded faults. {@code -Dsimulation.seeds=N} and {@code
 * -Dsimulation.first=SEED} choose the seeds; {@code -Dsimulation.trace=true} prints what happens in them.
 */
class SimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 1);
    private static final long SEEDS = Long.getLong("simulation.seeds", 200);

    private final ch.qos.logback.classic.Logger log =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.ttfleet");
    private final Level level = log.getLevel();

    @BeforeEach
    void quieten() {
        log.setLevel(Level.ERROR);
    }

    @AfterEach
    void restore() {
        log.setLevel(level);
    }

    @Test
    void promisesHoldThroughEveryFault() {
        var totals = new TreeMap<String, Long>();
        var failures = new ArrayList<AssertionError>();
        LongStream.range(FIRST, FIRST + SEEDS).parallel().forEach(seed -> {
            try {
                Map<String, Long> counts = World.run(seed).counts();
                synchronized (totals) {
                    counts.forEach((kind, count) -> totals.merge(kind, count, Long::sum));
                }
            } catch (AssertionError e) {
                synchronized (failures) {
                    failures.add(e);
                }
            }
        });
        System.out.println("Simulated " + SEEDS + " seeds from " + FIRST + ": " + totals);
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.size() + " seeds failed:\n"
                            + failures.stream()
                                    .limit(10)
                                    .map(AssertionError::getMessage)
                                    .collect(Collectors.joining("\n")),
                    failures.get(0));
        }
        if (SEEDS >= 100) {
            assertThat(totals)
                    .containsKeys(
                            "messages dropped",
                            "messages repeated",
                            "messages late",
                            "coordinator killed",
                            "agents killed",
                            "agents frozen",
                            "power cuts",
                            "full disks",
                            "hangs",
                            "resets that lied",
                            "recoveries that failed",
                            "quarantines",
                            "cancels",
                            "pauses",
                            "tests killed",
                            "agents killed by a unit",
                            "results: completed");
        }
    }

    @Test
    void seedReplaysExactly() {
        assertThat(World.run(7).history())
                .isEqualTo(World.run(7).history())
                .isNotEqualTo(World.run(8).history());
    }
}
