package dev.ttfleet.agent.link;

import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.thread.Daemons;
import dev.ttfleet.common.tls.Keys;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an agent in touch with the coordinator. It enrols, joins the bus or opens a bridge to it, and syncs; when anything goes wrong it throws
 * the connection away and begins again, for ever. Nothing that matters lives in a connection.
 */
public final class Link implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    /** A whole fleet knocks while the coordinator starts. */
    private static final Duration RETRY_AGAIN = Duration.ofSeconds(1);

    private static final Duration RETRY_SLOWLY = Duration.ofSeconds(2);
    private static final Duration FLUSH_POLL = Duration.ofMillis(20);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);

    private final AgentOptions options;
    private final Spool spool;
    private final CoordinatorClient client;
    private final LogShipper shipper;
    private final RepeatedWarning trouble = new RepeatedWarning();
    private final List<Thread> threads = new ArrayList<>();

    private final CompletableFuture<String> outdated = new CompletableFuture<>();
    private boolean working;
    private boolean everWorked;
    private boolean bridged;

    /** Why the bus of a cluster has never answered, by that cluster's name. */
    private Map<String, String> silentBus = Map.of();

    private Consumer<Duration> onTokenLasts = lasts -> {};
    private volatile @Nullable SyncLoop loop;
    private volatile boolean closed;

    /** Contacts nobody yet. Throws {@link IllegalArgumentException} for a server's URL that cannot be used. */
    public Link(AgentOptions options, Spool spool) throws IOException {
        this.options = options;
        this.spool = spool;
        this.client = new CoordinatorClient(options, spool::hide);
        this.shipper = new LogShipper(spool);
        this.bridged = options.allocation().dialsOnly();
        if (options.tokenIsOnInput()) {
            client.readToken();
        }
    }

    /** Completes, with the coordinator's words, once it has refused this release as too old, or a token that cannot be read again. Waiting mends neither. */
    public CompletableFuture<String> outdated() {
        return outdated;
    }

    public Origin origin() {
        return client;
    }

    /** Before the start: asks to be told at each enrolment how long a token that expires is still valid. */
    public void onTokenLasts(Consumer<Duration> listener) {
        onTokenLasts = listener;
    }

    /** Returns at once, whether or not the coordinator and the token file are there. */
    public synchronized void start(SyncSource source) {
        source.onNews(() -> {
            SyncLoop current = loop;
            if (current != null) {
                current.news();
            }
        });
        spawn("link", () -> keepConnected(source));
        spawn("link-logs", shipper::run);
    }

    /**
     * Waits until the coordinator has the agent's present state, results and logs, and says whether it has. It waits
     * for a coordinator that is away only with {@code awaitsReturn}; what is left stays on disk for the next start.
     */
    public boolean flush(Duration limit, boolean awaitsReturn) {
        long began = System.nanoTime();
        try {
            for (SyncLoop current = loop;
                    (current != null || awaitsReturn) && System.nanoTime() - began < limit.toNanos();
                    current = loop) {
                if (current != null) {
                    if (current.settledSince(began) && spool.shipped()) {
                        return true;
                    }
                    // Each request releases the one before, which the coordinator would otherwise hold.
                    current.news();
                }
                Thread.sleep(FLUSH_POLL.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    @Override
    public synchronized void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join(CLOSE_LIMIT.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        spool.tidy();
    }

    private void keepConnected(SyncSource source) throws InterruptedException {
        KeyPair keys = Keys.generate();
        while (!closed) {
            Duration pause = RETRY_AGAIN;
            try {
                Admission admission = client.enrol(keys.getPublic());
                // A try that gets this far is costly for both sides, so one that fails is not repeated at once.
                pause = RETRY_SLOWLY;
                connect(source, admission, keys);
            } catch (RefusedException e) {
                trouble.say("The coordinator refuses this agent: " + e.getMessage());
                if (e.status() == Protocol.OUTDATED || (e.status() == 401 && options.tokenIsOnInput())) {
                    outdated.complete(String.valueOf(e.getMessage()));
                }
                pause = RETRY_SLOWLY;
            } catch (IOException e) {
                if (!closed) {
                    trouble.say((working ? "Lost the coordinator: " : "Waiting to connect: ") + e.getMessage());
                }
            } catch (RuntimeException e) {
                if (!closed) {
                    LOG.debug("The link failed", e);
                    trouble.say("The link failed, and is built anew: " + e
                            + (e.getCause() == null ? "" : ": " + e.getCause()));
                }
                pause = RETRY_SLOWLY;
            }
            pause = working ? RETRY : pause;
            working = false;
            // Jitter keeps a fleet that lost its coordinator from knocking all at once.
            Thread.sleep(
                    closed
                            ? 0
                            : pause.toMillis() / 2 + ThreadLocalRandom.current().nextLong(pause.toMillis()));
        }
    }

    private void connect(SyncSource source, Admission admission, KeyPair keys)
            throws IOException, InterruptedException {
        Optional.ofNullable(admission.tokenLasts()).ifPresent(onTokenLasts);
        // The same cluster answers over HTTP, so the coordinator did not just go away.
        if (!bridged && silentBus.containsKey(admission.cluster())) {
            bridged = true;
            LOG.warn(
                    "This agent and the coordinator do not reach each other's bus ports ({}). It goes on as a guest, through the coordinator's HTTP port alone. To join the cluster, open those ports in both directions, check --advertise, and restart the agent",
                    silentBus.get(admission.cluster()));
        }
        client.trust(admission, bridged);
        try (Transport line =
                bridged ? new Bridge(client.readToken(), admission) : Bus.join(options, admission, keys.getPrivate())) {
            var current = new SyncLoop(source, line, shipper, this::heard);
            shipper.use(line);
            loop = current;
            try {
                if (!closed) {
                    current.run();
                }
            } finally {
                loop = null;
                shipper.use(null);
            }
        } catch (IOException e) {
            silentBus = everWorked || e instanceof Transport.NotAdmittedException
                    ? Map.of()
                    : Map.of(admission.cluster(), String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private void heard(SyncReply reply) {
        if (reply.refusal() != null) {
            trouble.say("The coordinator refuses this agent: " + reply.refusal());
        } else if (trouble.clear() || !working) {
            LOG.info("Connected to {} as {}", options.server(), options.name());
        }
        working = true;
        everWorked = true;
    }

    private void spawn(String name, Work work) {
        Thread thread = Daemons.named(name).newThread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                LOG.debug("{} ends", name);
            }
        });
        threads.add(thread);
        thread.start();
    }

    private interface Work {
        void run() throws InterruptedException;
    }
}
