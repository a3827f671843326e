package dev.ttfleet.agent.process;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a command ended.
 *
 * @param code its exit status, which is 128 plus the number of a fatal signal; null if the agent had to kill it
 * @param survivors processes of its tree that outlived the kill, as one that is stuck in the driver does
 */
public record Exit(@Nullable Integer code, Duration time, List<Long> survivors) {
    public boolean succeeded() {
        return code != null && code == 0;
    }

    public boolean killed() {
        return code == null;
    }
}
