package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One pass over all the selected tests.
 *
 * @param exitCode null where the run shared its process with others, or was killed
 * @param evidence the line that decided a verdict other than a pass, shortened
 * @param outputs the files that {@link Products#outputs} matched, by path
 * @param tests each test's verdict by its name, if {@link Products#tests} asks
 * @param masked whether pytest failed in it, and the command exited with 0 all the same
 * @param digest null unless {@link Trial#reseed} is set and the test read a ttnn tensor
 */
public record Run(
        Verdict verdict,
        @Nullable Integer exitCode,
        Duration time,
        @Nullable String evidence,
        Map<String, Double> metrics,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Output> outputs,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Verdict> tests,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean masked,
        @Nullable Digest digest) {
    public Run {
        metrics = sorted(metrics);
        outputs = sorted(outputs);
        tests = sorted(tests);
    }

    public Run(
            Verdict verdict,
            @Nullable Integer exitCode,
            Duration time,
            @Nullable String evidence,
            Map<String, Double> metrics) {
        this(verdict, exitCode, time, evidence, metrics, Map.of(), Map.of(), false, null);
    }

    /** A hash of the tensors that a run read from the device. Runs with the same {@code input} were given the same seeds. */
    public record Digest(String input, String hash) {}

    public Run withDigest(@Nullable Digest tensors) {
        return new Run(verdict, exitCode, time, evidence, metrics, outputs, tests, masked, tensors);
    }

    /**
     * A file that a run left.
     *
     * @param text its content, if it is text and small; within one result, only where its hash first appears
     */
    public record Output(String sha256, @Nullable String text) {}

    public Run withProducts(Map<String, Output> files, Map<String, Verdict> verdicts) {
        return new Run(verdict, exitCode, time, evidence, metrics, files, verdicts, masked, digest);
    }

    /** Equal for two runs exactly when they left the same output files with the same content. */
    public String outputsHash() {
        var all = new StringBuilder();
        outputs.forEach((path, output) ->
                all.append(path).append('\0').append(output.sha256()).append('\n'));
        return DigestUtils.sha256Hex(all.toString()).substring(0, 12);
    }

    private static <T> Map<String, T> sorted(Map<String, T> map) {
        return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(map));
    }
}
