package dev.ttfleet.coordinator.engine;

import static dev.ttfleet.coordinator.engine.ListKind.units;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.metrics.ProcessMeters;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.metrics.CensusSeries;
import dev.ttfleet.coordinator.metrics.WorkMeters;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
    @AutoClose
    private final Rig rig = new Rig();

    @AutoClose
    private final ProcessMeters process = new ProcessMeters();

    @BeforeEach
    void watch() {
        rig.core = new EngineCore(
                rig.store,
                Rig.KINDS,
                new Random(1),
                rig.now,
                it -> it,
                List.of(new WorkMeters(process.registry(), Rig.KINDS.names())));
        process.addSeries(() -> CensusSeries.of(rig.core.census(rig.now)));
    }

    private List<String> scrape() {
        return process.scrape()
                .lines()
                .filter(line -> line.startsWith("ttfleet_"))
                .toList();
    }

    @Test
    void workIsCountedAndAnEndedJobLeavesNoSeries() {
        String first = rig.submit(units(3));
        rig.pass(Duration.ofSeconds(10));
        assertThat(scrape())
                .contains(
                        "ttfleet_queue_jobs 1.0",
                        "ttfleet_queue_steps 3.0",
                        "ttfleet_queue_oldest_seconds 10.0",
                        "ttfleet_job_steps_planned{job_id=\"" + first + "\",kind=\"list\"} 3.0");
        rig.agent("a", 1);
        rig.runToEnd(first, agent -> Outcome.COMPLETED);
        int series = scrape().size();
        rig.runToEnd(rig.submit(units(2)), agent -> Outcome.COMPLETED);
        assertThat(scrape())
                .hasSize(series)
                .noneMatch(line -> line.contains("job_id"))
                .contains(
                        "ttfleet_units_total{kind=\"list\",outcome=\"completed\"} 5.0",
                        "ttfleet_builds_total{outcome=\"completed\"} 1.0",
                        "ttfleet_jobs_ended_total{kind=\"list\",state=\"finished\"} 2.0",
                        "ttfleet_build_cache_lookups_total{result=\"hit\"} 1.0",
                        "ttfleet_build_cache_lookups_total{result=\"miss\"} 1.0",
                        "ttfleet_queue_wait_seconds_sum 10.0",
                        "ttfleet_boards{state=\"idle\"} 1.0");
    }

    @Test
    void readingsAreShownWhileTheirHostIsConnectedAndCauseNoWork() {
        ScriptedAgent agent = rig.agent("a", 1);
        rig.exchange();
        agent.readings = List.of(new BoardReading(
                "a0",
                61.5,
                800,
                new BoardReading.Wear(2, 3, 1),
                Duration.ofMillis(1500),
                Duration.ZERO,
                List.of(),
                List.of(),
                null));
        rig.core.sync(agent.request(), agent::accept, rig.now);
        assertThat(rig.core.untilRound(rig.now))
                .as("readings alone start no round")
                .isPositive();
        String board = "{board=\"a0\",host=\"a\",type=\"n150\"}";
        assertThat(scrape())
                .contains(
                        "ttfleet_board_temperature_celsius" + board + " 61.5",
                        "ttfleet_board_clock_hertz" + board + " 8.0E8",
                        "ttfleet_board_busy_seconds_total" + board + " 1.5",
                        "ttfleet_board_hangs_total" + board + " 2.0",
                        "ttfleet_board_resets_total{board=\"a0\",host=\"a\",outcome=\"ok\",type=\"n150\"} 2.0");
        agent.connected = false;
        rig.pass(Duration.ofSeconds(25));
        assertThat(scrape())
                .contains("ttfleet_host_up{host=\"a\"} 0.0")
                .noneMatch(line -> line.contains("temperature"));
    }
}
