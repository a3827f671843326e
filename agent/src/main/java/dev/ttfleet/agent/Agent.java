package dev.ttfleet.agent;

import com.google.common.collect.Comparators;
import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.board.discovery.OwnChips;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.host.DataFolder;
import dev.ttfleet.agent.host.HostLoop;
import dev.ttfleet.agent.host.Preemption;
import dev.ttfleet.agent.link.Link;
import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.agent.metrics.MetricsPort;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.agent.run.HostRunner;
import dev.ttfleet.common.link.BoardStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running agent: it lends this host's boards to a coordinator, which need not be there yet. Any thread may call. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration FLUSH = Duration.ofSeconds(5);
    /** How long {@link #close} waits for killed tests to die, and for a reset to end. */
    private static final Duration CLOSE = Duration.ofSeconds(20);

    /** A CI runner sends its second signal 7.5 s after the first. */
    private static final Duration GUEST_DRAIN = Duration.ofSeconds(4);

    private final AgentOptions options;
    private final Preemption preemption;
    private final HostLoop loop;
    private final Link link;
    private final Deque<Runnable> closers;

    private Agent(AgentOptions options, Preemption preemption, HostLoop loop, Link link, Deque<Runnable> closers) {
        this.options = options;
        this.preemption = preemption;
        this.loop = loop;
        this.link = link;
        this.closers = closers;
    }

    /**
     * Kills what an earlier agent left running, and returns without waiting for the coordinator or the token file.
     *
     * @throws IOException if the data folder cannot be used, or another agent is using it
     * @throws IllegalArgumentException if the server's URL cannot be used
     */
    public static Agent start(AgentOptions options) throws IOException {
        var closers = new ArrayDeque<Runnable>();
        try {
            return assemble(options, closers);
        } catch (IOException | RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private static Agent assemble(AgentOptions options, Deque<Runnable> closers) throws IOException {
        AgentConfig config = options.config();
        OwnChips own = OwnChips.of(options.allocation(), config.systemRoot(), options.name());
        DataFolder data = DataFolder.open(options.data(), options.name(), Instant.now());
        closers.push(data::close);

        Spool spool = Spool.open(data.path().resolve("logs"), Secrets.of(config, System.getenv()));
        var link = new Link(options, spool);
        Processes processes = Processes.open(data.path(), config.wrapper(), config.stop());
        var hardware = new Hardware(options.name(), config, own, data.path().resolve("boards"), processes, spool);
        closers.push(hardware::close);
        // Closed before the locks are: no other agent may get a board while a test of this one has it.
        closers.push(processes::close);
        HostRunner runner = HostRunner.open(options.name(), data.path(), config, processes, link.origin(), spool);
        closers.push(runner::close);
        var preemption = new Preemption(options.allocation().guest());
        HostLoop loop = HostLoop.start(data, options, hardware, runner, preemption);
        closers.push(loop::close);
        if (options.allocation().guest()) {
            link.onTokenLasts(loop::limitStay);
        }
        link.start(loop);
        closers.push(link::close);
        return new Agent(options, preemption, loop, link, closers);
    }

    /** As {@link Link#outdated}. */
    public CompletableFuture<String> outdated() {
        return link.outdated();
    }

    /** As {@link HostLoop#leaving}. */
    public CompletableFuture<String> leaving() {
        return loop.leaving();
    }

    /** Serves {@code /metrics} in plain HTTP until the agent closes. */
    public synchronized void serveMetrics(InetSocketAddress address) throws IOException {
        closers.push(new MetricsPort(address, loop::figures)::close);
    }

    /**
     * Hands back what has not started, lets what runs end within {@code drain_timeout}, gives the results to the
     * coordinator if it is there, and closes. A reset that has begun is waited for, but by a guest only briefly. */
    public void drain() {
        preemption.begin();
        boolean guest = options.allocation().guest();
        Duration limit = guest
                ? Comparators.min(options.config().drainTimeout(), GUEST_DRAIN)
                : options.config().drainTimeout();
        LOG.info("Stopping; what runs has {} s to end", limit.toSeconds());
        CompletableFuture<Boolean> drained = loop.drain(limit).thenApply(done -> true);
        (guest ? drained.completeOnTimeout(false, limit.toSeconds(), TimeUnit.SECONDS) : drained).join();
        close();
    }

    /** Kills what runs, and stops. Results that the coordinator has not taken stay on disk for the next start. */
    @Override
    public synchronized void close() {
        if (closers.isEmpty()) {
            return;
        }
        loop.drain(Duration.ZERO)
                .thenApply(done -> true)
                .completeOnTimeout(false, CLOSE.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (options.allocation().guest()) {
            loop.boards().join().stream()
                    .filter(it -> it.health() != BoardStatus.Health.READY
                            && it.health() != BoardStatus.Health.OCCUPIED
                            && it.health() != BoardStatus.Health.RESERVED)
                    .forEach(it -> LOG.warn(
                            "Board {} goes back to its owner in need of a reset: {}",
                            it.board().id(),
                            it.reason()));
        }
        if (!link.flush(FLUSH, options.allocation().guest())
                && options.allocation().guest()) {
            LOG.warn(
                    "The coordinator may lack this guest's last results. It runs those units again, unless the agent comes back with the same --data");
        }
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
