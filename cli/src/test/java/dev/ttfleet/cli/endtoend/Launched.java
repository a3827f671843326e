package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.command.Ran;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One ttfleet process, started through the launcher. Closing it kills it. */
final class Launched implements AutoCloseable {
    private static final Path LAUNCHER = Path.of("../ttfleet").toAbsolutePath().normalize();

    private final Process process;
    private final Path out;
    private final Path err;

    /**
     * Starts it in a folder, where its output is added to {@code NAME.out} and {@code NAME.err}.
     *
     * @param variables on top of the test's own, less the user's settings for ttfleet
     */
    Launched(Path folder, String name, Map<String, String> variables, Object... arguments) throws IOException {
        this(folder, folder, name, variables, arguments);
    }

    /** The same, started in another folder. */
    Launched(Path folder, Path start, String name, Map<String, String> variables, Object... arguments)
            throws IOException {
        this(folder, start, Path.of("/dev/null"), name, variables, arguments);
    }

    /** The same, with a file as its input. */
    Launched(Path folder, Path start, Path input, String name, Map<String, String> variables, Object... arguments)
            throws IOException {
        assertThat(System.getenv("TTFLEET_LIB"))
                .as("TTFLEET_LIB, which mvn verify sets")
                .isNotBlank();
        out = folder.resolve(name + ".out");
        err = folder.resolve(name + ".err");
        var builder = new ProcessBuilder(Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList())
                .directory(start.toFile())
                .redirectInput(input.toFile())
                .redirectOutput(Redirect.appendTo(out.toFile()))
                .redirectError(Redirect.appendTo(err.toFile()));
        builder.environment().keySet().removeAll(List.of("TTFLEET_SERVER", "TTFLEET_TOKEN"));
        builder.environment().putAll(homeIn(folder));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    /** Keeps a command away from the real user's files. */
    static Map<String, String> homeIn(Path folder) {
        return Map.of(
                "XDG_CONFIG_HOME",
                folder.resolve("config").toString(),
                "XDG_CACHE_HOME",
                folder.resolve("cache").toString(),
                "XDG_STATE_HOME",
                folder.resolve("state").toString());
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    boolean alive() {
        return process.isAlive();
    }

    String out() throws IOException {
        return new String(Files.readAllBytes(out), StandardCharsets.UTF_8);
    }

    String err() throws IOException {
        return new String(Files.readAllBytes(err), StandardCharsets.UTF_8);
    }

    void sigterm() {
        process.destroy();
    }

    Ran awaitExit() throws IOException {
        Fleet.eventually("the process to exit").until(() -> !process.isAlive());
        return new Ran(process.exitValue(), out(), err());
    }

    /** As {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
