package dev.ttfleet.agent.process;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs a command that must come to its end even if the agent dies. Those of one folder take turns, across agents' lives too. */
public final class Detached {
    private static final int TIMED_OUT = 124;

    private Detached() {}

    /** The lines come after its end: a pipe to a dead agent would end it. */
    public static Exit run(Launch launch, Duration limit, Consumer<String> lines) throws IOException {
        String seconds = Double.toString(limit.toMillis() / 1000.0);
        var command = new ArrayList<>(List.of(
                Sessions.SETSID, "-w", "flock", "-o", "-w", seconds, "detached.lock", "timeout", "-k", "2", seconds));
        command.addAll(launch.command());
        Path output = Files.createTempFile(launch.folder(), "detached", ".log");
        var builder = new ProcessBuilder(command)
                .directory(launch.folder().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().putAll(launch.environment());
        long began = System.nanoTime();
        try (InputStream in = new FileInputStream(output.toFile())) {
            int code = builder.start().waitFor();
            Duration time = Duration.ofNanos(System.nanoTime() - began);
            LineSplitter.read(in, lines);
            return new Exit(
                    code == TIMED_OUT || (code != 0 && time.compareTo(limit) > 0) ? null : code, time, List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(
                    "stopped waiting for " + launch.command().get(0));
        } finally {
            Files.deleteIfExists(output);
        }
    }
}
