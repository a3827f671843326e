package dev.ttfleet.cli.flags;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to build a checkout, and what surrounds its test. */
public final class TestFlags {
    @Option(
            names = {"-B", "--build"},
            paramLabel = "COMMAND",
            description = "Builds the source, in its root.")
    private @Nullable String build;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "A container image, which the agents' wrapper receives.")
    private @Nullable String image;

    @Option(names = "--setup", paramLabel = "COMMAND", description = "Runs in the same shell before the test.")
    private @Nullable String setup;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Past this, a run is a hang (default: 30m; in a sweep, 2m).")
    private @Nullable String timeout;

    /** Sets the keys whose flags were given. */
    public void addTo(ObjectNode job) {
        FlagsFile.given("--image", image).ifPresent(it -> job.put("image", it));
        FlagsFile.given("--setup", setup).ifPresent(it -> job.put("setup", it));
        FlagsFile.given("--build", build)
                .ifPresent(it -> job.withObjectProperty("build").put("command", it));
        FlagsFile.given("--timeout", timeout)
                .ifPresent(it -> job.withObjectProperty("test").put("timeout", it));
    }
}
