package dev.ttfleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.Shell;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.terminal.FakeTerminal;
import dev.ttfleet.common.json.Json;
import java.util.Map;
import java.util.stream.Stream;

/** How a command ended. */
public record Ran(int exitCode, String out, String err) {
    /** Runs a command line inside the test's process, which saves the start of a JVM. */
    public static Ran command(Map<String, String> variables, Object... arguments) {
        var terminal = new FakeTerminal();
        var shell = new Shell(terminal.piped(), new Environment(variables), StopSignal::new);
        int exitCode =
                Ttfleet.run(shell, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Ran(exitCode, terminal.out(), terminal.err());
    }

    /** Checks the exit code, and that no stack trace was printed. */
    public Ran exited(int expected) {
        assertThat(exitCode).as("the exit code after%n%s%s", out, err).isEqualTo(expected);
        assertThat(err).doesNotContain("\tat ");
        return this;
    }

    public JsonNode json() {
        return Json.read(out, JsonNode.class);
    }
}
