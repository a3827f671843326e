package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
    @TempDir
    Path data;

    private Engine start(Retention retention) {
        return Engine.start(data, Rig.KINDS, null, retention);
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
        try (Engine engine = Engine.start(data, new JobKinds(List.of()), null, Retention.DEFAULT)) {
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
}
