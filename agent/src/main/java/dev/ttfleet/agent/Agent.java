package dev.ttfleet.agent;

import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.host.DataFolder;
import dev.ttfleet.agent.host.HostLoop;
import dev.ttfleet.agent.link.Link;
import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.agent.metrics.MetricsPort;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.agent.run.HostRunner;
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

    private final AgentConfig config;
    private final HostLoop loop;
    private final Link link;
    private final Deque<Runnable> closers;

    private Agent(AgentConfig config, HostLoop loop, Link link, Deque<Runnable> closers) {
        this.config = config;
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
        DataFolder data = DataFolder.open(options.data(), options.name(), Instant.now());
        closers.push(data::close);

        Spool spool = Spool.open(data.path().resolve("logs"), Secrets.of(config, System.getenv()));
        var link = new Link(options, spool);
        Processes processes = Processes.open(data.path(), config.wrapper(), config.stop());
        var hardware = new Hardware(options.name(), config, data.path().resolve("boards"), processes, spool);
        closers.push(hardware::close);
        // Closed before the locks are: no other agent may get a board while a test of this one has it.
        closers.push(processes::close);
        HostRunner runner = HostRunner.open(options.name(), data.path(), config, processes, link.origin(), spool);
        closers.push(runner::close);
        HostLoop loop = HostLoop.start(data, config, hardware, runner);
        closers.push(loop::close);
        link.start(loop);
        closers.push(link::close);
        return new Agent(config, loop, link, closers);
    }

    /** As {@link Link#outdated}. */
    public CompletableFuture<String> outdated() {
        return link.outdated();
    }

    /** Serves {@code /metrics} in plain HTTP until the agent closes. */
    public synchronized void serveMetrics(InetSocketAddress address) throws IOException {
        closers.push(new MetricsPort(address, loop::figures)::close);
    }

    /**
     * Hands back what has not started, lets what runs end within {@code drain_timeout}, gives the results to the
     * coordinator if it is there, and closes. A reset that has begun is waited for.
     */
    public void drain() {
        LOG.info("Stopping; what runs has {} s to end", config.drainTimeout().toSeconds());
        loop.drain(config.drainTimeout()).join();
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
        link.flush(FLUSH);
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
