package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.metrics.ProcessMeters;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.api.http.Listener;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Routes;
import dev.ttfleet.coordinator.engine.BoardService;
import dev.ttfleet.coordinator.engine.JobService;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.link.Hub;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.PatchCache;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** All the routes, behind one port. */
public final class HttpApi implements AutoCloseable {
    private final Access access;
    private final Listener listener;

    /** Opens no port yet.  */
    public HttpApi(
            Access access,
            Hub hub,
            JobService jobs,
            BoardService boards,
            JobKinds kinds,
            GitSources sources,
            PatchCache patches,
            DataLayout data) {
        this.access = access;
        this.listener = new Listener(access.tokens()::check);
        new JobRoutes(jobs, kinds, sources).addTo(listener.routes());
        new ReportRoutes(jobs, kinds, sources, data).addTo(listener.routes());
        var versions = new Versions();
        new BoardRoutes(boards, versions).addTo(listener.routes());
        new LogRoutes(jobs, boards, data.logs()).addTo(listener.routes());
        new AttemptRoutes(jobs, data.logs()).addTo(listener.routes());
        new UploadRoutes(sources.uploads()).addTo(listener.routes());
        new PatchRoutes(patches).addTo(listener.routes());
        new GitRoutes(sources).addTo(listener.routes());
        new AccessRoutes(access.tokens(), hub, versions).addTo(listener.routes());
        new ReachRoutes(caller -> hub.bearings(caller)).addTo(listener.routes());
        PageRoutes.addTo(listener.routes());
        DescriptionRoutes.addTo(listener.routes());
    }

    Routes routes() {
        return listener.routes();
    }

    /** Serves Prometheus text at {@code /metrics}. */
    public HttpApi withMetrics(Supplier<String> scrape) {
        // Scrapes need no token, so they run in order, on one worker.
        listener.routes()
                .openAsync(
                        "/metrics",
                        vertx -> vertx.executeBlocking(
                                () -> Reply.bytes(
                                        200,
                                        ProcessMeters.CONTENT_TYPE,
                                        scrape.get().getBytes(StandardCharsets.UTF_8)),
                                true));
        return this;
    }

    /** Opens a port, any free one for 0, and returns the URL to give to clients and agents. */
    public String listen(int port) throws IOException {
        Listening listening = access.listening();
        InetAddress address = InetAddress.getByName(listening.host());
        int opened =
                listener.listen(address.getHostAddress(), port, access.https().orElse(null));
        String host = listening.host();
        if (!address.isLoopbackAddress() && listening.advertise() != null) {
            host = listening.advertise();
        } else if (address.isAnyLocalAddress()) {
            host = listening.advertised();
        }
        return (listening.https() ? "https://" : "http://") + Addresses.bracketed(host) + ":" + opened;
    }

    @Override
    public void close() {
        listener.close();
    }
}
