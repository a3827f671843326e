package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a checkout becomes testable.
 *
 * @param fetch tried first, to get a prebuilt artefact; {@code command} runs only if this is absent or fails
 * @param incremental whether it may start from what another commit's build left
 */
public record Build(
        String command,
        @Nullable String fetch,
        Duration timeout,
        Map<String, String> env,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean incremental) {
    public Build {
        env = Collections.unmodifiableMap(new TreeMap<>(env));
    }

    public Build withEnv(Map<String, String> more) {
        var merged = new TreeMap<>(env);
        merged.putAll(more);
        return new Build(command, fetch, timeout, merged, incremental);
    }
}
