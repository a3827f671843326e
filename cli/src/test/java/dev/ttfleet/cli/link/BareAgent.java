package dev.ttfleet.cli.link;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.link.Link;
import dev.ttfleet.agent.link.SyncSource;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Spool;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A real link and spool, with an outbox in place of the rest of an agent. */
final class BareAgent implements SyncSource, AutoCloseable {
    final Spool spool;
    final Link link;

    private final Set<String> outbox = new LinkedHashSet<>();
    private long sequence;
    private Runnable listener = () -> {};

    BareAgent(Path data, String url, Path tokenFile) throws IOException {
        spool = Spool.open(data.resolve("logs"), List.of());
        link = new Link(
                new AgentOptions(url, tokenFile, data, "host", AgentConfig.DEFAULT, 0, 0, null, Allocation.OWN_HOST),
                spool);
    }

    BareAgent started() {
        link.start(this);
        return this;
    }

    static SyncRequest request(String host, long sequence, Collection<String> finished) {
        Result result = Fixtures.completed(List.of(), Timings.none(Instant.EPOCH));
        return new SyncRequest(
                host,
                "agent",
                1,
                sequence,
                new HostStatus(Map.of(), 1, List.of(), List.of(), null, 0, false, false, null),
                List.of(),
                finished.stream()
                        .map(attempt -> new SyncRequest.Finished(attempt, result))
                        .toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null);
    }

    synchronized void finish(String attempt, String output) {
        try (Log log = spool.open(LogId.ofAttempt(attempt))) {
            output.lines().forEach(log::line);
        }
        outbox.add(attempt);
        listener.run();
    }

    @Override
    public synchronized CompletableFuture<SyncRequest> nextRequest() {
        return CompletableFuture.completedFuture(request("host", ++sequence, outbox));
    }

    @Override
    public synchronized CompletableFuture<Void> accept(SyncReply reply) {
        reply.forget().forEach(outbox::remove);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public synchronized void onNews(Runnable news) {
        listener = news;
    }

    @Override
    public void close() {
        link.close();
    }
}
