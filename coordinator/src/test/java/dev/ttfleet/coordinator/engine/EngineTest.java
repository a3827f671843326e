package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.report.ReportFiles;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest {
    @TempDir
    Path data;

    private Running start(Retention retention) {
        return Running.in(data, Rig.KINDS, Rig.NO_SOURCES, retention, null, SteadyClock.SYSTEM);
    }

    private String runOneJob(Engine engine) {
        ScriptedAgent agent = new ScriptedAgent("a", 1).having("c");
        String job = engine.submit(ListKind.order("user", BoardFilter.ANY, ListKind.units(2)))
                .join()
                .id();
        while (!engine.job(job).join().state().ended()) {
            agent.finishRunning(Outcome.COMPLETED);
            agent.accept(engine.sync(agent.request()).join());
        }
        try (Database database = Database.open(new DataLayout(data).database())) {
            await().until(() -> new Store(database).jobs().notClosed().isEmpty());
        }
        return job;
    }

    @Test
    void anEndedJobsReportIsKeptAsItWasWritten() {
        String job;
        try (Running running = start(Retention.DEFAULT)) {
            Engine engine = running.engine();
            job = runOneJob(engine);
            assertThat(engine.snapshot(job).join().report()).isNull();
        }
        assertThat(data.resolve("reports").resolve(job).resolve("list.md")).hasContent("u0:completed u1:completed");
        try (Running running = Running.in(
                data, new JobKinds(List.of()), Rig.NO_SOURCES, Retention.DEFAULT, null, SteadyClock.SYSTEM)) {
            Engine engine = running.engine();
            var files = new ReportFiles(new DataLayout(data));
            JobStatus ended = engine.job("1").join();
            assertThat(Rig.text(out -> files.write(ended, null, "md", out))).isEqualTo("u0:completed u1:completed");
            assertThat(engine.lastJobOf("user").join()).isEqualTo(job);
            assertThatThrownBy(() -> files.open(ended, null, "csv"))
                    .isInstanceOf(NotFoundException.class)
                    .hasMessageContaining("it has md");
        }
    }

    @Test
    void anOldJobIsEvictedAndItsNumberIsNotUsedAgain() {
        String job;
        try (Running running = start(Retention.DEFAULT)) {
            Engine engine = running.engine();
            job = runOneJob(engine);
        }
        try (Running running = start(new Retention(Duration.ofSeconds(-5), 0))) {
            Engine engine = running.engine();
            await().until(() -> engine.jobs(9).join().isEmpty());
            assertThat(data.resolve("reports").resolve(job)).doesNotExist();
            assertThat(engine.submit(ListKind.order("user", BoardFilter.ANY, ListKind.units(1)))
                            .join()
                            .id())
                    .startsWith("2-");
        }
    }

    private final AtomicReference<Duration> clockError = new AtomicReference<>(Duration.ZERO);
    private final AtomicLong skippedNanos = new AtomicLong();
    private final AtomicInteger evictions = new AtomicInteger();

    /** Returns once its first eviction has run. */
    private Running startWithClockOff(Duration error, Duration keepJobs) {
        clockError.set(error);
        int before = evictions.get();
        var sources = (Sources) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Sources.class},
                (proxy, method, arguments) -> evictions.incrementAndGet());
        var clock = new SteadyClock(
                () -> Instant.now().plus(clockError.get()), () -> System.nanoTime() + skippedNanos.get());
        Running running = Running.in(data, Rig.KINDS, sources, new Retention(keepJobs, 1 << 20), null, clock);
        await().until(() -> evictions.get() > before);
        return running;
    }

    @ParameterizedTest
    @CsvSource({"0, 730", "-730, 0"})
    void aWrongClockDeletesNoJob(int daysOffAtItsEnd, int daysOffLater) {
        Duration keep = Duration.ofDays(30);
        try (Running running = startWithClockOff(Duration.ofDays(daysOffAtItsEnd), keep)) {
            Engine engine = running.engine();
            runOneJob(engine);
        }
        for (int start = 0; start < 3; start++) {
            try (Running running = startWithClockOff(Duration.ofDays(daysOffLater), keep)) {
                Engine engine = running.engine();
                assertThat(engine.jobs(9).join()).hasSize(1);
            }
        }
    }

    @Test
    void aCoordinatorThatRunsBrieflyEachDayStillDeletesOldJobs() {
        Duration keep = Duration.ofHours(60);
        try (Running running = startWithClockOff(Duration.ZERO, keep)) {
            Engine engine = running.engine();
            runOneJob(engine);
        }
        for (int day = 1; day <= 3; day++) {
            try (Running running = startWithClockOff(Duration.ofDays(day), keep)) {
                Engine engine = running.engine();
                assertThat(engine.jobs(9).join()).hasSize(day < 3 ? 1 : 0);
            }
        }
    }

    @Test
    void leasesAndReservationsIgnoreTheWallClockAndDatesFollowIt() {
        try (Running running = startWithClockOff(Duration.ZERO, Duration.ofDays(1))) {
            Engine engine = running.engine();
            engine.sync(new ScriptedAgent("a", 2).request()).join();
            engine.reserve("a1", "ada", Duration.ofHours(1)).join();
            clockError.set(Duration.ofDays(730));
            assertThat(engine.submit(ListKind.order("user", BoardFilter.ANY, ListKind.units(1)))
                            .join()
                            .submitted())
                    .isAfter(Instant.now().plus(Duration.ofDays(729)));
            assertThat(engine.boards().join())
                    .extracting(BoardView::state)
                    .contains(BoardView.State.RESERVED)
                    .doesNotContain(BoardView.State.OFFLINE);
            clockError.set(Duration.ofHours(-1));
            skippedNanos.set(Duration.ofSeconds(30).toNanos());
            await().until(() -> engine.boards().join().stream().allMatch(it -> it.state() == BoardView.State.OFFLINE));
        }
    }
}
