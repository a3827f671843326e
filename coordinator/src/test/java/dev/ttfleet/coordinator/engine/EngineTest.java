package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.Sources;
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

    private Engine start(Retention retention) {
        return Engine.start(data, Rig.KINDS, Rig.NO_SOURCES, retention);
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
        try (Database database = Database.open(Engine.databaseIn(data))) {
            await().until(() -> new Store(database).jobs().notClosed().isEmpty());
        }
        return job;
    }

    @Test
    void anEndedJobsReportIsKeptAsItWasWritten() {
        String job;
        try (Engine engine = start(Retention.DEFAULT)) {
            job = runOneJob(engine);
            assertThat(engine.liveReport(job).join()).isEmpty();
            assertThat(engine.recallFirst(job, 1).join().planner().progress().done())
                    .isEqualTo(1);
            assertThat(engine.recall(job).join().planner().progress().done()).isEqualTo(2);
        }
        assertThat(data.resolve("reports").resolve(job).resolve("list.md")).hasContent("u0:completed u1:completed");
        try (Engine engine = Engine.start(data, new JobKinds(List.of()), Rig.NO_SOURCES, Retention.DEFAULT)) {
            assertThat(Rig.text(engine.report("1", "md").join())).isEqualTo("u0:completed u1:completed");
            assertThat(engine.lastJobOf("user").join()).isEqualTo(job);
            assertThatThrownBy(() -> engine.report(job, "csv").join())
                    .hasCauseInstanceOf(NotFoundException.class)
                    .hasMessageContaining("it has md");
        }
    }

    @Test
    void anOldJobIsEvictedAndItsNumberIsNotUsedAgain() {
        String job;
        try (Engine engine = start(Retention.DEFAULT)) {
            job = runOneJob(engine);
        }
        try (Engine engine = start(new Retention(Duration.ofSeconds(-5), 0))) {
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
    private Engine startWithClockOff(Duration error, Duration keepJobs) {
        clockError.set(error);
        int before = evictions.get();
        var sources = (Sources) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Sources.class},
                (proxy, method, arguments) -> evictions.incrementAndGet());
        var clock = new SteadyClock(
                () -> Instant.now().plus(clockError.get()), () -> System.nanoTime() + skippedNanos.get());
        Engine engine =
                Engine.start(data, Rig.KINDS, sources, new Retention(keepJobs, 1 << 20), new Watcher() {}, null, clock);
        await().until(() -> evictions.get() > before);
        return engine;
    }

    @ParameterizedTest
    @CsvSource({"0, 730", "-730, 0"})
    void aWrongClockDeletesNoJob(int daysOffAtItsEnd, int daysOffLater) {
        Duration keep = Duration.ofDays(30);
        try (Engine engine = startWithClockOff(Duration.ofDays(daysOffAtItsEnd), keep)) {
            runOneJob(engine);
        }
        for (int start = 0; start < 3; start++) {
            try (Engine engine = startWithClockOff(Duration.ofDays(daysOffLater), keep)) {
                assertThat(engine.jobs(9).join()).hasSize(1);
            }
        }
    }

    @Test
    void aCoordinatorThatRunsBrieflyEachDayStillDeletesOldJobs() {
        Duration keep = Duration.ofHours(60);
        try (Engine engine = startWithClockOff(Duration.ZERO, keep)) {
            runOneJob(engine);
        }
        for (int day = 1; day <= 3; day++) {
            try (Engine engine = startWithClockOff(Duration.ofDays(day), keep)) {
                assertThat(engine.jobs(9).join()).hasSize(day < 3 ? 1 : 0);
            }
        }
    }

    @Test
    void leasesAndReservationsIgnoreTheWallClockAndDatesFollowIt() {
        try (Engine engine = startWithClockOff(Duration.ZERO, Duration.ofDays(1))) {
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
