package dev.ttfleet.agent.run;

import dev.ttfleet.common.work.Capture;
import dev.ttfleet.common.work.LogPattern;
import dev.ttfleet.common.work.Trial;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A job's test section, to fill in field by field. */
final class Job {
    boolean reseed;
    final String command;
    final Map<String, String> env = new HashMap<>();
    String setup;
    String prepare;
    String dir = "";
    int runs = 1;
    int warmup;
    Duration timeout = Duration.ofSeconds(60);
    Duration startup;
    Trial.Dispatch dispatch = Trial.Dispatch.SLOW;
    Trial.Repeat repeat = Trial.Repeat.IN_PROCESS;
    Trial.VisibleDevices visibleDevices = Trial.VisibleDevices.AUTO;
    Trial.Workspace workspace = Trial.Workspace.VIEW;
    List<LogPattern> patterns = List.of();
    Capture capture = Capture.NOTHING;

    Job(String command) {
        this.command = command;
    }

    Job with(Consumer<Job> change) {
        change.accept(this);
        return this;
    }

    Trial trial() {
        return new Trial(
                command,
                setup,
                prepare,
                dir,
                env,
                runs,
                warmup,
                timeout,
                startup,
                dispatch,
                repeat,
                visibleDevices,
                workspace,
                patterns,
                capture,
                reseed,
                List.of());
    }
}
