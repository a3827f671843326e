package dev.ttfleet.agent.run;

import dev.ttfleet.agent.verdict.LogPatterns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one build command's output says of its failure: the line to quote, and whether the host is to blame. */
final class BuildOutput {
    private static final Pattern ERROR = Pattern.compile("(?i)\\berror\\b[: ]|undefined reference");
    private static final LogPatterns BUILT_IN = new LogPatterns(List.of(), Map.of());

    private final BuildErrors errors = new BuildErrors();
    private @Nullable String firstError;
    private @Nullable String hostFault;
    private String lastLine = "";

    void take(String line) {
        errors.take(line);
        lastLine = line.isBlank() ? lastLine : line;
        if (hostFault == null && BUILT_IN.blamesHost(line)) {
            hostFault = line;
        }
        if (firstError == null && ERROR.matcher(line).find()) {
            firstError = line;
        }
    }

    BuildErrors errors() {
        return errors;
    }

    /** The first line that blames the host. */
    Optional<String> hostFault() {
        return Optional.ofNullable(hostFault);
    }

    /** The first error, or else the last line. */
    String cause() {
        return firstError != null ? firstError : lastLine;
    }
}
