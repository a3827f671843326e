package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobId;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Journal;
import dev.ttfleet.coordinator.store.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InheritanceTest {
    private static final int RESULTS = 2500;

    @TempDir
    Path data;

    private static JobOrder heirOf(String parent, int units) {
        return new JobOrder(
                "list",
                "an heir",
                "user",
                "",
                Json.text(new ListKind.Plan(ListKind.units(units))),
                BoardFilter.ANY,
                parent,
                null,
                true,
                0,
                Map.of());
    }

    /** A stored job that has all its results, the last under the given key. */
    private String storeParent(String lastKey) {
        try (Database database = Database.open(new DataLayout(data).database())) {
            var store = new Store(database);
            JobId id = JobId.of(
                    new EngineCore(store, Rig.KINDS, new Random(1), Instant.now(), UnaryOperator.identity(), List.of())
                            .jobs()
                            .submit(ListKind.order("user", BoardFilter.ANY, ListKind.units(1)), Instant.now()));
            Journal journal = store.journal(id);
            for (int i = 1; i <= RESULTS; i++) {
                journal.addResult(new Observation(
                        i < RESULTS ? "u" + i : lastKey,
                        id + "." + i,
                        null,
                        Result.without(Outcome.INVALID, "why", Instant.EPOCH),
                        null));
            }
            store.jobs().close(id);
            store.commit();
            return id.text();
        }
    }

    private Engine start() {
        return Engine.start(new DataLayout(data), Rig.KINDS, Rig.NO_SOURCES, store -> List.of(), SteadyClock.SYSTEM);
    }

    @Test
    void anHeirKnowsAllOfItsParentsResultsAndKeepsThemOverARestart() {
        String parent = storeParent("u0");
        JobStatus heir;
        try (Engine engine = start()) {
            heir = engine.submit(heirOf(parent, RESULTS + 1)).join();
            assertThat(heir.state()).isEqualTo(JobState.QUEUED);
            assertThat(heir.progress().done()).isEqualTo(RESULTS);
        }
        try (Engine engine = start()) {
            JobStatus again = engine.job(heir.id()).join();
            assertThat(again.state()).isEqualTo(JobState.QUEUED);
            assertThat(again.ended()).isNull();
            assertThat(again.progress().done()).isEqualTo(RESULTS);
        }
    }

    @Test
    void anHeirThatCannotTakeThemIsRefusedWithTheCause() {
        String parent = storeParent(ListKind.EXPLOSIVE);
        try (Engine engine = start()) {
            assertThatThrownBy(() -> engine.submit(heirOf(parent, 1)).join())
                    .hasMessageContaining("cannot take explosive");
            assertThat(engine.jobs(5).join()).extracting(JobStatus::id).containsExactly(parent);
        }
    }
}
