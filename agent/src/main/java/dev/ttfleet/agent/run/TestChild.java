package dev.ttfleet.agent.run;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ttfleet.agent.process.Child;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.verdict.PytestEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A test's process with its pytest record. One that takes steps outlives a unit, so its listener can change. */
final class TestChild implements AutoCloseable {
    /** The plugin prints this after a step, behind all of the step's output. */
    private static final String IDLE = "[ttfleet-idle]";

    private final PytestRecord record;
    private final boolean takesSteps;
    private final Semaphore idleMarks = new Semaphore(0);
    private final Child child;
    private Consumer<String> lines;
    private @Nullable PytestEvent start;
    private @Nullable Exit exit;

    /** Starts the process, and takes the record over. */
    TestChild(RunContext host, Launch launch, PytestRecord record, boolean takesSteps, Consumer<String> lines)
            throws IOException {
        this.record = record;
        this.takesSteps = takesSteps;
        this.lines = lines;
        this.child = host.processes().start(launch, this::line);
    }

    private synchronized void line(String line) {
        if (!takesSteps || !line.endsWith(IDLE)) {
            lines.accept(line);
        } else {
            idleMarks.release();
        }
    }

    synchronized void listen(Consumer<String> listener) {
        lines = listener;
    }

    PytestRecord record() {
        return record;
    }

    boolean takesSteps() {
        return takesSteps;
    }

    Child child() {
        return child;
    }

    void poll(Consumer<PytestEvent> events) throws IOException {
        record.poll(event -> {
            start = event.event().equals("start") ? event : start;
            events.accept(event);
        });
    }

    /** The event with which pytest started. */
    Optional<PytestEvent> start() {
        return Optional.ofNullable(start);
    }

    enum Wait {
        EXITED,
        MARKED_IDLE,
        NOTHING
    }

    Wait await(Duration limit) {
        if (!takesSteps) {
            return child.await(limit) ? Wait.EXITED : Wait.NOTHING;
        }
        boolean marked = Uninterruptibles.tryAcquireUninterruptibly(idleMarks, limit);
        return child.await(Duration.ZERO) ? Wait.EXITED : marked ? Wait.MARKED_IDLE : Wait.NOTHING;
    }

    /** Kills whatever is left of it. */
    Exit finish() {
        exit = exit == null ? child.finish() : exit;
        return exit;
    }

    /** Asks an idle process to end, and says whether it had to be killed. */
    boolean dismiss(Duration grace) throws IOException {
        try {
            record.stop();
            child.await(grace);
            return finish().killed();
        } finally {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        finish();
        record.close();
    }
}
