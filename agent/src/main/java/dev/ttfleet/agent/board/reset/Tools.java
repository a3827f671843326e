package dev.ttfleet.agent.board.reset;

import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.process.Detached;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.HostEnvironment;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.common.text.Ansi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the programs that look after boards: tt-smi, and the commands in the agent's configuration. */
public final class Tools {
    private static final Duration QUICK = Duration.ofSeconds(10);

    private final Processes processes;
    private final Path folder;
    private final String host;
    private final Map<String, String> own;
    private final Map<String, String> configured;
    private final boolean detached;

    /** {@code environment} is the agent's own; {@code folder} is where commands start. */
    public Tools(Processes processes, Path folder, String host, AgentConfig config, Map<String, String> environment) {
        this.processes = processes;
        this.folder = folder;
        this.host = host;
        this.own = new HashMap<>(HostEnvironment.filter(environment, config.passEnv()));
        this.own.remove("TT_VISIBLE_DEVICES");
        this.configured = config.env();
        this.detached = false;
    }

    private Tools(Tools other) {
        this.processes = other.processes;
        this.folder = other.folder;
        this.host = other.host;
        this.own = other.own;
        this.configured = other.configured;
        this.detached = true;
    }

    /** The same, with commands that outlive the agent: a reset that is cut short leaves its chips unreadable. */
    Tools forReset() {
        return new Tools(this);
    }

    /** Waits for the end of a reset that an earlier agent began. */
    void awaitResets(Duration limit) throws IOException {
        if (!forReset().run(List.of("true"), Map.of(), limit, line -> {}).succeeded()) {
            throw new IOException("an earlier reset has not ended, or the programs flock and timeout are missing");
        }
    }

    Path folder() {
        return folder;
    }

    /** The first program of this name on the agent's {@code PATH}. */
    public Optional<Path> find(String program) {
        return Stream.of(own.getOrDefault("PATH", "").split(":", -1))
                .filter(it -> !it.isEmpty())
                .map(it -> Path.of(it, program).toAbsolutePath())
                .filter(it -> Files.isRegularFile(it) && Files.isExecutable(it))
                .findFirst();
    }

    /** Runs a program. Its lines come without colour codes. */
    Exit run(List<String> command, Map<String, String> variables, Duration limit, Consumer<String> lines)
            throws IOException {
        var environment = new HashMap<>(own);
        environment.putAll(variables);
        Launch launch = Launch.of(command, Files.createDirectories(folder), environment);
        Consumer<String> plain = line -> lines.accept(Ansi.strip(line));
        return detached ? Detached.run(launch, limit, plain) : processes.run(launch, limit, plain);
    }

    /** The last line of a quick program; empty if it fails. */
    public Optional<String> ask(List<String> command) {
        var last = new AtomicReference<String>();
        try {
            return run(command, Map.of(), QUICK, last::set).succeeded()
                    ? Optional.ofNullable(last.get())
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Runs a configured command, and tells it which boards it is for. */
    Exit shell(String script, ResetTarget target, Duration limit, Consumer<String> lines) throws IOException {
        var variables = new HashMap<>(configured);
        variables.put("TTFLEET_HOST", host);
        variables.put(
                "TTFLEET_BOARD", commas(target.cards().stream().map(Card::id).toList()));
        variables.put("TTFLEET_PCI", commas(target.pci()));
        variables.put("TTFLEET_NODES", commas(target.nodes()));
        variables.put("TT_VISIBLE_DEVICES", commas(target.pci()));
        return run(List.of("bash", "-c", script), variables, limit, lines);
    }

    static String commas(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** How a command failed, as the end of a sentence. */
    static String failure(Exit exit, Duration limit) {
        return exit.killed() ? "did not end within " + limit.toSeconds() + " s" : "exited with " + exit.code();
    }
}
