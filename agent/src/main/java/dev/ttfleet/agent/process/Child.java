package dev.ttfleet.agent.process;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running command and all that it has started. For one thread, which must end it with {@link #finish}. */
public final class Child {
    private static final Logger LOG = LoggerFactory.getLogger(Child.class);

    /** A search for strays reads all of /proc, so commands shorter than this share one, just after they end. */
    private static final Duration WORTH_A_SEARCH = Duration.ofSeconds(2);

    private final Processes owner;
    private final Launch launch;
    private final Process process;
    private final String mark;
    private final long began = System.nanoTime();
    private final CountDownLatch drained = new CountDownLatch(1);
    private boolean killed;
    private boolean deaf;

    Child(Processes owner, Launch launch, Process process, String mark) {
        this.owner = owner;
        this.launch = launch;
        this.process = process;
        this.mark = mark;
    }

    void readInto(Consumer<String> lines) {
        try (InputStream in = process.getInputStream()) {
            LineSplitter.read(in, line -> deliver(line, lines));
        } catch (IOException e) {
            LOG.debug("The output of process {} ended early", process.pid(), e);
        } finally {
            drained.countDown();
        }
    }

    private synchronized void deliver(String line, Consumer<String> lines) {
        if (!deaf) {
            lines.accept(line);
        }
    }

    /** Whether the command ended within this time. An interrupt kills it. */
    public boolean await(Duration limit) {
        try {
            return process.waitFor(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** Sends SIGTERM and waits a little, so that a build tool can remove its half-written files. */
    public void terminate(Duration grace) {
        killed = process.isAlive();
        owner.lifeline().terminate(process.pid());
        await(grace);
    }

    /** Whether a process of this host is one of this command's. */
    public boolean owns(long pid) {
        return ProcessTable.session(pid) == process.pid() || mark.equals(ProcessTable.variable(pid, Processes.MARK));
    }

    /** Whether one of this command's processes is seen to have been started without a variable. */
    public boolean startedWithout(long pid, String variable) {
        return owns(pid) && ProcessTable.variable(pid, variable) == null && ProcessTable.environmentIsReadable(pid);
    }

    /** Kills whatever is left of the command and its tree. No line is delivered after it returns. */
    public Exit finish() {
        Duration time = Duration.ofNanos(System.nanoTime() - began);
        boolean interrupted = Thread.interrupted();
        killed |= process.isAlive();
        // Output that stays open after the exit shows that something was left behind.
        boolean tidy = !killed && awaitOutput(Duration.ofMillis(200));
        Set<ProcessHandle> below = killed ? process.descendants().collect(Collectors.toSet()) : Set.of();
        if (launch.wrapped()) {
            owner.wrapper().ended(mark, launch.environment(), !tidy);
        }
        owner.lifeline().kill(process.pid());
        List<Long> survivors = List.of();
        if (tidy && time.compareTo(WORTH_A_SEARCH) < 0) {
            owner.searchSoon(mark);
        } else {
            below.forEach(ProcessHandle::destroyForcibly);
            survivors = ProcessTable.killAll(this::owns);
            awaitOutput(Duration.ofSeconds(2));
        }
        synchronized (this) {
            deaf = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return new Exit(killed ? null : process.exitValue(), time, survivors);
    }

    private boolean awaitOutput(Duration limit) {
        try {
            return drained.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
