package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What a test needs beyond a JDK, git and bash. Without it the test is skipped, but fails in CI. */
final class Prerequisite {
    private Prerequisite() {}

    /** Returns the output of a shell command that succeeds only where the thing is installed. */
    static String require(String what, String probe) throws IOException {
        Process process = new ProcessBuilder("bash", "-c", probe)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        boolean present = process.onExit().join().exitValue() == 0;
        assertThat(present || !"true".equals(System.getenv("CI")))
                .as("CI must have %s: %s", what, output)
                .isTrue();
        assumeTrue(present, what + " is not installed");
        return output;
    }

    /** The path of a Python that has pytest. */
    static String pythonWithPytest() throws IOException {
        return require("pytest", "python3 -c 'import pytest, sys; print(sys.executable)'");
    }
}
