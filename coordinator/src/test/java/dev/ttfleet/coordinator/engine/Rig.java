package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.report.ReportFiles;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The real core on a real database, with scripted agents and a clock that the test moves. */
final class Rig implements AutoCloseable {
    static final JobKinds KINDS = new JobKinds(List.of(new ListKind()));

    static final Sources NO_SOURCES = GitSources.open(Path.of("no-mirrors"), null);

    final ListKind kind = new ListKind();
    final Database database = Database.connect("memory", ":memory:");
    final Store store = new Store(database);
    private final List<ScriptedAgent> agents = new ArrayList<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    EngineCore core =
            new EngineCore(store, new JobKinds(List.of(kind)), new Random(1), now, UnaryOperator.identity(), List.of());

    ScriptedAgent agent(String name, int boards) {
        var agent = new ScriptedAgent(name, boards);
        agents.add(agent);
        return agent;
    }

    String submit(List<Unit> units) {
        return submit(ListKind.order("user", BoardFilter.ANY, units));
    }

    String submit(JobOrder order) {
        String id = core.jobs().submit(order, now).id();
        exchange();
        return id;
    }

    /** Lets messages go to and fro until all that is known has been said. */
    void exchange() {
        for (int i = 0; i < 4; i++) {
            agents.stream()
                    .filter(agent -> agent.connected)
                    .forEach(agent -> core.sync(agent.request(), agent::accept, now));
            core.settle(now);
        }
    }

    void pass(Duration time) {
        for (Instant end = now.plus(time); now.isBefore(end); exchange()) {
            now = now.plusSeconds(5);
        }
    }

    /** Ends what runs on each host with the outcome that the function gives for it, until the job ends. */
    void runToEnd(String job, Function<ScriptedAgent, Outcome> outcome) {
        for (int i = 0; i < 500 && !status(job).state().ended(); i++) {
            agents.forEach(agent -> agent.finishRunning(outcome.apply(agent)));
            exchange();
        }
    }

    void restartCoordinator() {
        store.rollback();
        core = new EngineCore(
                store, new JobKinds(List.of(kind)), new Random(2), now, UnaryOperator.identity(), List.of());
    }

    JobStatus status(String job) {
        return core.jobs().status(job, now);
    }

    String report(String job) {
        return text(out ->
                new ReportFiles(null).write(status(job), core.jobs().report(job).orElseThrow(), "md", out));
    }

    static String text(AtomicFile.Content report) {
        var bytes = new ByteArrayOutputStream();
        try {
            report.writeTo(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    List<AttemptView> attempts(String job) {
        return store.attempts().page(core.jobs().idOf(job), 0, 10_000);
    }

    @Override
    public void close() {
        database.close();
    }
}
