package dev.ttfleet.common.slurm;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Slurm's commands, which are found on {@code PATH}. Each call blocks, and throws with what the command said. */
public record Slurm(Map<String, String> environment) {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Pattern TIME = Pattern.compile("(?:(\\d+)-)?(?:(\\d+):)?(\\d+):(\\d+)");

    /** The id of the job that this process is part of. */
    public Optional<String> job() {
        return Optional.ofNullable(environment.get("SLURM_JOB_ID")).filter(it -> it.matches("\\d+"));
    }

    /** Until that job's time limit; empty if there is no job or no limit. Before release 23.02, only squeue knows. */
    public Optional<Duration> timeLeft(Instant now) throws IOException {
        String end = environment.getOrDefault("SLURM_JOB_END_TIME", "");
        if (job().isEmpty() || end.matches("\\d{1,12}")) {
            return job().map(unused -> Duration.between(now, Instant.ofEpochSecond(Long.parseLong(end))));
        }
        Matcher time = TIME.matcher(run("squeue", "--noheader", "--jobs=" + job().orElseThrow(), "--format=%L").stream()
                .findFirst()
                .orElse(""));
        if (!time.matches()) {
            return Optional.empty();
        }
        IntToLongFunction part = group -> Long.parseLong(Objects.requireNonNullElse(time.group(group), "0"));
        return Optional.of(Duration.ofDays(part.applyAsLong(1))
                .plusHours(part.applyAsLong(2))
                .plusMinutes(part.applyAsLong(3))
                .plusSeconds(part.applyAsLong(4)));
    }

    /** The lines that a command prints. */
    public List<String> run(String... command) throws IOException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("timeout", LIMIT.toSeconds() + "s"), Stream.of(command))
                                .toList())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = output.lines().map(String::strip).toList();
            int code = process.onExit().join().exitValue();
            if (code != 0) {
                throw new IOException(command[0] + " exited with " + code + ": " + String.join(" ", lines));
            }
            // Its warnings start with its name.
            return lines.stream()
                    .filter(line -> !line.startsWith(command[0] + ":"))
                    .toList();
        }
    }
}
