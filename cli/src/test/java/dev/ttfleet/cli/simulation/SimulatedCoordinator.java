package dev.ttfleet.cli.simulation;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.coordinator.engine.EngineCore;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Store;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The real engine core on a real database, which is killed between any two events and loaded again. */
final class SimulatedCoordinator implements AutoCloseable {
    private static final JobKinds KINDS = new JobKinds(List.of(new BatchKind()));

    private final Timeline time;
    private final Database database = Database.connect("memory", ":memory:");
    private final Store store = new Store(database);
    final Audit audit = new Audit(database);
    private EngineCore core;
    private boolean settling;

    SimulatedCoordinator(Timeline time) {
        this.time = time;
        start();
        tick();
    }

    void start() {
        if (core == null) {
            core = new EngineCore(
                    store,
                    KINDS,
                    new Random(time.between(0, Integer.MAX_VALUE - 1)),
                    time.now(),
                    UnaryOperator.identity(),
                    List.of());
            audit.check(true);
        }
    }

    /** Loses whatever has not been committed, and every request that was waiting for its reply. */
    void kill() {
        if (core != null) {
            time.note("coordinator killed", "");
            core = null;
            store.rollback();
            audit.check(true);
        }
    }

    private void tick() {
        settle();
        time.after(500, this::tick);
    }

    void receive(SyncRequest request, Consumer<SyncReply> reply) {
        if (core != null) {
            core.sync(
                    request,
                    answer -> {
                        audit.acknowledged(request, answer);
                        reply.accept(answer);
                    },
                    time.now());
            settleSoon();
        }
    }

    private void settleSoon() {
        if (!settling) {
            settling = true;
            time.after(time.between(1, 40), () -> {
                settling = false;
                settle();
            });
        }
    }

    private void settle() {
        if (core == null) {
            return;
        }
        core.settle(time.now());
        audit.check(false);
        if (core.untilRound(time.now()).isZero()) {
            settleSoon();
        }
    }

    /** Makes a user's call, which is answered after its commit. Does nothing while the coordinator is down. */
    void call(String kind, Consumer<EngineCore> call) {
        if (core != null) {
            try {
                call.accept(core);
                time.note(kind, "");
            } catch (ConflictException | NotFoundException refused) {
                time.trace(kind + " refused", refused.getMessage());
            }
            settle();
        }
    }

    /** Stores the final reports of ended jobs, which lets go of their planners. */
    void closeEndedJobs() {
        if (core != null) {
            core.jobs().notClosed(time.now()).stream()
                    .filter(job -> job.state().ended())
                    .forEach(job -> core.jobs().close(job.id()));
            settle();
        }
    }

    List<BoardView> boards() {
        return core == null ? List.of() : core.operators().boards();
    }

    List<JobStatus> jobs() {
        return core == null ? List.of() : core.jobs().newest(100, time.now());
    }

    @Override
    public void close() {
        database.close();
    }
}
