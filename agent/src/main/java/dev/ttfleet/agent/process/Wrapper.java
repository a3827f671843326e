package dev.ttfleet.agent.process;

import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The agent's {@code wrapper} and {@code stop} commands, for builds and tests that run in a container, outside its
 * process tree. Each wrapped command is noted on disk while it runs, so that one left by a dead agent can be stopped.
 */
final class Wrapper {
    private static final Logger LOG = LoggerFactory.getLogger(Wrapper.class);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);

    private final Processes processes;
    private final Path notes;
    private final @Nullable String wrapper;
    private final @Nullable String stop;

    Wrapper(Processes processes, Path notes, @Nullable String wrapper, @Nullable String stop) {
        this.processes = processes;
        this.notes = notes;
        this.wrapper = wrapper == null || wrapper.isBlank() ? null : wrapper;
        this.stop = stop == null || stop.isBlank() ? null : stop;
    }

    /** The command line that runs a command inside the wrapper. Adds what the wrapper needs to the environment. */
    List<String> around(List<String> command, String mark, Map<String, String> environment) throws IOException {
        if (wrapper == null && environment.containsKey(Trial.IMAGE)) {
            throw new IOException("the job names the image " + environment.get(Trial.IMAGE)
                    + ", but this agent has no wrapper to run it in");
        }
        if (stop != null) {
            var own = new TreeMap<>(environment);
            own.keySet().retainAll(Set.of("TTFLEET_HOST", "TTFLEET_BOARD", "TTFLEET_PCI", "TTFLEET_ATTEMPT"));
            AtomicFile.write(notes.resolve(mark), Json.bytes(new Note(own)));
        }
        if (wrapper == null) {
            return command;
        }
        var names = new TreeSet<>(environment.keySet());
        names.removeAll(Set.of("PATH", "HOME", "USER"));
        environment.put("TTFLEET_VARIABLES", String.join(" ", names));
        String script = wrapper.contains("$@") || wrapper.contains("${@") ? wrapper : wrapper.strip() + " \"$@\"";
        return Stream.concat(Stream.of("bash", "-c", script, "wrapper"), command.stream())
                .toList();
    }

    void ended(String mark, Map<String, String> environment, boolean killed) {
        if (stop == null) {
            return;
        }
        try {
            if (killed) {
                var variables = new HashMap<>(environment);
                variables.put(Processes.MARK, mark);
                Exit exit = processes.run(
                        Launch.shell(stop, notes, variables), STOP_LIMIT, line -> LOG.info("stop: {}", line));
                if (!exit.succeeded()) {
                    LOG.warn(
                            "The stop command {} for {}",
                            exit.killed() ? "ran out of time" : "exited with " + exit.code(),
                            mark);
                }
            }
            Files.deleteIfExists(notes.resolve(mark));
        } catch (IOException e) {
            LOG.warn("Cannot run the stop command for {}: {}", mark, e.getMessage());
        }
    }

    void stopLeftovers() throws IOException {
        for (Path note : Folders.children(notes)) {
            var environment = new HashMap<>(HostEnvironment.filter(System.getenv(), List.of()));
            try {
                environment.putAll(
                        Json.read(Files.readAllBytes(note), Note.class).environment());
            } catch (UncheckedIOException e) {
                LOG.debug("{} was cut short; its name is enough for most stop commands", note, e);
            }
            ended(note.getFileName().toString(), environment, true);
        }
    }

    record Note(Map<String, String> environment) {}
}
