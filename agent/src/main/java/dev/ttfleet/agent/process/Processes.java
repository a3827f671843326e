package dev.ttfleet.agent.process;

import dev.ttfleet.common.thread.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts an agent's commands, each in a session of its own and with a mark in its environment by which processes that
 * leave the session are found. Marks start with a hash of the data folder, so agents on one machine leave each other's
 * processes alone. Any thread may call.
 */
public final class Processes implements AutoCloseable {
    /** The variable that holds a command's mark. Its value is fit to be a container's name. */
    public static final String MARK = "TTFLEET_PROCESS";

    private static final Logger LOG = LoggerFactory.getLogger(Processes.class);

    private final String agentPrefix;
    private final String lifePrefix;
    private final Lifeline lifeline;
    private final Wrapper wrapper;
    private final Capabilities capabilities = new Capabilities();
    private final AtomicLong started = new AtomicLong();
    private final Set<String> unsearched = new HashSet<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("process"));

    private Processes(Path data, @Nullable String wrapper, @Nullable String stop) throws IOException {
        agentPrefix = "ttfleet-" + DigestUtils.sha256Hex(data.toString()).substring(0, 12) + "-";
        lifePrefix = agentPrefix + UUID.randomUUID().toString().substring(0, 8) + "-";
        lifeline = new Lifeline(Sessions.SETSID, MARK + "=" + lifePrefix);
        this.wrapper = new Wrapper(this, data.resolve("wrapped"), wrapper, stop);
    }

    /**
     * Kills what an earlier agent with this data folder left running. The caller must be the folder's only user.
     *
     * @param wrapper a command line that runs {@code "$@"}, which is appended if it is not there; null or blank for none
     * @param stop a command line to run whenever a wrapped command is killed; null or blank for none
     */
    public static Processes open(Path data, @Nullable String wrapper, @Nullable String stop) throws IOException {
        var processes = new Processes(Files.createDirectories(data).toRealPath(), wrapper, stop);
        List<Long> survivors = killMarked(mark -> mark.startsWith(processes.agentPrefix));
        if (!survivors.isEmpty()) {
            LOG.warn("Processes {} were left by an earlier agent and cannot be killed", survivors);
        }
        processes.wrapper.stopLeftovers();
        return processes;
    }

    /** Starts a command; one that cannot be found exits with 127. Its lines come in order, on another thread. */
    public Child start(Launch launch, Consumer<String> lines) throws IOException {
        String mark = lifePrefix + started.incrementAndGet();
        var environment = new HashMap<>(launch.environment());
        if (environment.entrySet().stream()
                .anyMatch(it -> it.getKey().contains("=")
                        || it.getKey().contains("\0")
                        || it.getValue().contains("\0"))) {
            throw new IOException("a variable's name holds '=', or its name or value holds a NUL character");
        }
        environment.putIfAbsent(MARK, mark);
        List<String> command = launch.wrapped()
                ? capabilities.droppedFor(wrapper.around(launch.command(), mark, environment))
                : launch.command();
        Process process = Sessions.start(command, launch.folder(), environment);
        lifeline.watch(process.pid());
        var child = new Child(this, launch, process, mark);
        threads.execute(() -> child.readInto(lines));
        return child;
    }

    /** Runs a command to its end, or kills it at the limit. */
    public Exit run(Launch launch, Duration limit, Consumer<String> lines) throws IOException {
        Child child = start(launch, lines);
        child.await(limit);
        return child.finish();
    }

    /** Runs a command to its end. At the limit, or once {@code unwanted} holds, it gets SIGTERM, and soon SIGKILL. */
    public Exit run(Launch launch, Duration limit, BooleanSupplier unwanted, Consumer<String> lines)
            throws IOException {
        long began = System.nanoTime();
        Child child = start(launch, lines);
        while (!child.await(Duration.ofMillis(50))) {
            if (unwanted.getAsBoolean()
                    || Duration.ofNanos(System.nanoTime() - began).compareTo(limit) > 0) {
                child.terminate(Duration.ofSeconds(2));
                break;
            }
        }
        return child.finish();
    }

    /** Kills the strays of commands that have ended, without waiting for the next search to do so. */
    public void killStrays() {
        Set<String> marks;
        synchronized (unsearched) {
            marks = Set.copyOf(unsearched);
        }
        if (!marks.isEmpty()) {
            killMarked(marks::contains);
            synchronized (unsearched) {
                unsearched.removeAll(marks);
                if (!unsearched.isEmpty()) {
                    scheduleSearch();
                }
            }
        }
    }

    void searchSoon(String mark) {
        synchronized (unsearched) {
            if (unsearched.isEmpty()) {
                scheduleSearch();
            }
            unsearched.add(mark);
        }
    }

    private void scheduleSearch() {
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, threads).execute(this::killStrays);
    }

    Lifeline lifeline() {
        return lifeline;
    }

    Wrapper wrapper() {
        return wrapper;
    }

    /** Kills every command that still runs. */
    @Override
    public void close() {
        lifeline.close();
    }

    private static List<Long> killMarked(Predicate<String> chosen) {
        return ProcessTable.killAll(pid -> {
            String mark = ProcessTable.variable(pid, MARK);
            return mark != null && chosen.test(mark);
        });
    }
}
