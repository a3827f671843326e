package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How to run a test and what evidence to bring back: a job file's test section and its {@code setup}.
 *
 * @param prepare runs after the edits and yields no verdict
 * @param dir the working folder, relative to the tree's root; empty for the root
 * @param warmup runs to discard, before the {@code runs} that count
 * @param timeout the longest wait for the next verdict
 * @param startup extra time for the first run on a cold JIT cache; null leaves it to what the tree holds
 * @param patterns the job's own, tried before the built-in ones
 * @param reseed whether a pytest test that seeds its input leaves other data behind than its next run will use,
 *     and each run has a {@link Run#digest}
 * @param tests the pytest node ids to run, of those that the command selects; empty for all
 */
public record Trial(
        String command,
        @Nullable String setup,
        @Nullable String prepare,
        String dir,
        Map<String, String> env,
        int runs,
        int warmup,
        Duration timeout,
        @Nullable Duration startup,
        Dispatch dispatch,
        Repeat repeat,
        VisibleDevices visibleDevices,
        Workspace workspace,
        List<LogPattern> patterns,
        Capture capture,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reseed,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> tests) {

    /** The most tests that a run lists. */
    public static final int MOST_LISTED = 10_000;

    /** The variable that names a job's container image, for its tests and builds. */
    public static final String IMAGE = "TTFLEET_IMAGE";

    public Trial {
        env = Collections.unmodifiableMap(new TreeMap<>(env));
        patterns = List.copyOf(patterns);
        tests = List.copyOf(tests);
    }

    public enum Dispatch {
        SLOW,
        FAST
    }

    public enum Repeat {
        IN_PROCESS,
        NEW_PROCESS
    }

    public enum VisibleDevices {
        AUTO,
        PCI,
        NODE
    }

    public enum Workspace {
        VIEW,
        IN_PLACE
    }

    public Trial withRuns(int count) {
        return with(env, count, dispatch, capture);
    }

    /** Adds variables, in place of any with the same names. */
    public Trial withEnv(Map<String, String> more) {
        var merged = new TreeMap<>(env);
        merged.putAll(more);
        return with(merged, runs, dispatch, capture);
    }

    public Trial withDispatch(Dispatch mode) {
        return with(env, runs, mode, capture);
    }

    public Trial withCapture(Capture evidence) {
        return with(env, runs, dispatch, evidence);
    }

    private Trial with(Map<String, String> variables, int count, Dispatch mode, Capture evidence) {
        return new Trial(
                command,
                setup,
                prepare,
                dir,
                variables,
                count,
                warmup,
                timeout,
                startup,
                mode,
                repeat,
                visibleDevices,
                workspace,
                patterns,
                evidence,
                reseed,
                tests);
    }

    /** Only some of its tests, with a time limit that suits them. */
    public Trial narrowed(List<String> ids, Duration limit) {
        return new Trial(
                command,
                setup,
                prepare,
                dir,
                env,
                runs,
                warmup,
                limit,
                startup,
                dispatch,
                repeat,
                visibleDevices,
                workspace,
                patterns,
                capture,
                reseed,
                ids);
    }

    /** Runs no test. Its one run has a page of them in {@link Run#tests}: each passes, and a module that cannot be collected fails. */
    public Trial listing(int page) {
        return with(
                        env,
                        1,
                        dispatch,
                        new Capture(
                                Map.of(),
                                false,
                                false,
                                new Products(List.of(), List.of(), List.of(), true, Products.Cpu.ANY)))
                .withEnv(Map.of("TTFLEET_PYTEST_LIST", page * MOST_LISTED + ":" + (page + 1) * MOST_LISTED));
    }
}
