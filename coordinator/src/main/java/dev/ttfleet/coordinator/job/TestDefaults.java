package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.work.Trial;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A kind's defaults for a job file's {@code test} section.
 *
 * @param env set unless the job sets it
 */
public record TestDefaults(
        int runs,
        Duration timeout,
        Trial.Dispatch dispatch,
        Trial.Repeat repeat,
        Map<String, String> env,
        boolean reseed) {
    /** For every kind that has no reason to differ. */
    public static final TestDefaults PLAIN =
            new TestDefaults(1, Duration.ofMinutes(30), Trial.Dispatch.FAST, Trial.Repeat.NEW_PROCESS, Map.of(), false);

    /** With what ttsim asks for: slow dispatch, and kernels without SFPLOADMACRO, which it lacks. */
    public TestDefaults onTtsim() {
        var variables = new HashMap<>(env);
        variables.put("TT_METAL_DISABLE_SFPLOADMACRO", "1");
        return new TestDefaults(runs, timeout, Trial.Dispatch.SLOW, repeat, variables, reseed);
    }
}
