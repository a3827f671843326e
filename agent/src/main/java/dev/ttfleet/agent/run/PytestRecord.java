package dev.ttfleet.agent.run;

import dev.ttfleet.agent.verdict.PytestEvent;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Unit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file that one process's pytest plugin appends to. It never appears if the command is not pytest. */
final class PytestRecord implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PytestRecord.class);
    private static final int MAX_CAPTURED = 64 * 1024;

    private final Path file;
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private final List<Path> leftovers = new ArrayList<>();
    private long offset;
    private boolean stopped;

    PytestRecord(Path file) {
        this.file = file;
    }

    /** {@code cold} says that the first run has {@code test.startup} to fill the JIT cache. */
    Map<String, String> variables(Unit unit, int runs, boolean cold) {
        return Map.of(
                "TTFLEET_PYTEST_RECORD",
                file.toString(),
                "TTFLEET_PYTEST_RUNS",
                Integer.toString(runs),
                "TTFLEET_PYTEST_COLD",
                Boolean.toString(cold),
                "TTFLEET_PYTEST_RESEED",
                Boolean.toString(unit.trial().reseed()),
                "TTFLEET_PYTEST_STEPS",
                Boolean.toString(unit.step() != null),
                "TTFLEET_PYTEST_TESTS",
                Json.text(unit.trial().tests()));
    }

    /** Gives the plugin its next step, for which it waits. {@code first} is the index of its first run in the unit, below zero in a warm-up. */
    void send(Step step, int first, int runs) throws IOException {
        Files.writeString(
                sibling(".steps"),
                Json.text(Map.of("step", step, "first", first, "runs", runs)) + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    /** Gives the events that were appended since the last call. */
    void poll(Consumer<PytestEvent> events) throws IOException {
        if (file.toFile().length() <= offset) {
            return;
        }
        try (var in = new RandomAccessFile(file.toFile(), "r")) {
            in.seek(offset);
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                offset += count;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        deliver(events);
                    } else {
                        partial.write(buffer[i]);
                    }
                }
            }
        }
    }

    private void deliver(Consumer<PytestEvent> events) throws IOException {
        try {
            PytestEvent event = Json.read(partial.toByteArray(), PytestEvent.class);
            if (event.event().equals("start")) {
                leftovers.addAll(captures(event.pid()));
            }
            events.accept(event);
            partial.reset();
        } catch (UncheckedIOException e) {
            throw new IOException("the record of pytest's results is damaged; is the disk full?", e);
        }
    }

    /** What pytest does after a test that raised an exception. */
    enum Answer {
        GO_ON,
        END_AFTER_RUN,
        END_NOW
    }

    /** Replies to an {@code ask} event, for which the plugin waits. */
    void answer(Answer answer) throws IOException {
        Files.writeString(
                sibling(".answers"), Json.word(answer) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Asks pytest to end after the present run. */
    void stop() throws IOException {
        if (!stopped) {
            stopped = true;
            Files.write(sibling(".stop"), new byte[0]);
        }
    }

    boolean stopped() {
        return stopped;
    }

    /** The end of what pytest is holding back of the present test's output, or held back when it died. */
    String captured(long pid) {
        var text = new StringBuilder();
        for (Path capture : captures(pid)) {
            try (var in = new RandomAccessFile(capture.toFile(), "r")) {
                byte[] tail = new byte[(int) Math.min(MAX_CAPTURED, in.length())];
                in.seek(Math.max(0, in.length() - tail.length));
                in.readFully(tail);
                text.append(new String(tail, StandardCharsets.UTF_8));
            } catch (IOException e) {
                LOG.trace("Pytest captures nothing, or moved on while its output was read", e);
            }
        }
        return text.toString();
    }

    private List<Path> captures(long pid) {
        return List.of(Path.of(file + "." + pid + ".out"), Path.of(file + "." + pid + ".err"));
    }

    private Path sibling(String ending) {
        return file.resolveSibling(file.getFileName() + ending);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(sibling(".steps"));
        if (offset > 0) {
            Files.deleteIfExists(file);
            Files.deleteIfExists(sibling(".answers"));
        }
        for (Path capture : leftovers) {
            Files.deleteIfExists(capture);
        }
        if (stopped) {
            Files.deleteIfExists(sibling(".stop"));
        }
    }
}
