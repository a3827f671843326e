package dev.ttfleet.common.work;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a checkout becomes testable.
 *
 * @param fetch tried first, to get a prebuilt artefact; {@code command} runs only if this is absent or fails
 */
public record Build(String command, @Nullable String fetch, Duration timeout, Map<String, String> env) {
    public Build {
        env = Collections.unmodifiableMap(new TreeMap<>(env));
    }
}
