package dev.ttfleet.agent.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A command to start. Its input is empty, and its standard error joins its output.
 *
 * @param command a program, by path or on the PATH of {@code environment}, and its arguments
 * @param environment all of it: nothing of the agent's own is added
 * @param wrapped whether it goes through the agent's wrapper command, as builds and tests do
 */
public record Launch(List<String> command, Path folder, Map<String, String> environment, boolean wrapped) {
    /** A program of the host's, such as tt-smi. */
    public static Launch of(List<String> command, Path folder, Map<String, String> environment) {
        return new Launch(command, folder, environment, false);
    }

    /** A command line for {@code bash -c}. */
    public static Launch shell(String script, Path folder, Map<String, String> environment) {
        return of(List.of("bash", "-c", script), folder, environment);
    }

    public Launch throughWrapper() {
        return new Launch(command, folder, environment, true);
    }
}
