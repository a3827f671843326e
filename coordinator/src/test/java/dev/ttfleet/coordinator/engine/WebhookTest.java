package dev.ttfleet.coordinator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.BoardFilter;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.store.Store;
import dev.ttfleet.coordinator.upkeep.NoticeSender;
import dev.ttfleet.coordinator.upkeep.Notices;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhookTest {
    @TempDir
    Path data;

    private final List<JsonNode> received = new CopyOnWriteArrayList<>();
    private volatile int status = 200;
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                int answer = status;
                received.add(Json.read(exchange.getRequestBody().readAllBytes(), JsonNode.class));
                exchange.sendResponseHeaders(answer, -1);
            }
        });
        receiver.start();
    }

    @AfterEach
    void close() {
        receiver.stop(0);
    }

    private Webhook webhook() {
        return Webhook.at("http://127.0.0.1:" + receiver.getAddress().getPort() + "/secret");
    }

    private Running start() {
        return Running.in(data, Rig.KINDS, Rig.NO_SOURCES, Retention.DEFAULT, webhook(), SteadyClock.SYSTEM);
    }

    @Test
    void noticesAreSentInOrderAndAgainUntilTakenEvenAfterARestart() {
        ScriptedAgent agent = new ScriptedAgent("a", 1);
        agent.health.put("a0", BoardStatus.Health.QUARANTINED);
        status = 503;
        try (Running running = start()) {
            Engine engine = running.engine();
            var unused = engine.sync(agent.request());
            JobStatus job = engine.submit(ListKind.order("<!channel>", BoardFilter.ANY, ListKind.units(1)))
                    .join();
            engine.cancel(job.id()).join();
            await().until(() -> !received.isEmpty());
        }
        JsonNode refused = received.get(0);
        received.clear();
        status = 204;
        try (Running running = start();
                Database database = Database.open(new DataLayout(data).database())) {
            Engine engine = running.engine();
            engine.sync(agent.request()).join();
            await().until(() -> new Store(database).notices().oldest().isEmpty());
        }
        assertThat(received).map(it -> it.path("event").asText()).containsExactly("board-quarantined", "job-ended");
        assertThat(received.get(0)).isEqualTo(refused);
        assertThat(received.get(0).at("/board/id").asText()).isEqualTo("a0");
        assertThat(received.get(1).at("/job/state").asText()).isEqualTo("cancelled");
        assertThat(received.get(1).path("text").asText()).contains("of &lt;!channel&gt; cancelled");
    }

    @Test
    void thePauseBeforeAnotherTryCountsFromTheFailure() {
        status = 503;
        Instant began = Instant.now();
        // Each post takes five seconds on this clock.
        InstantSource clock = () -> began.plusSeconds(5L * received.size());
        try (var rig = new Rig();
                var decider = new DecidingThread(rig.store, SteadyClock.SYSTEM, now -> rig.core, question -> {})) {
            var notices = new NoticeSender(webhook());
            new Notices(rig.store.notices()).jobEnded(rig.core.jobs().cancel(rig.submit(ListKind.units(1)), rig.now));
            decider.start();
            notices.deliver(decider, clock);
            notices.deliver(decider, clock);
            assertThat(received).hasSize(1);
            notices.deliver(decider, InstantSource.offset(clock, Duration.ofSeconds(1)));
            assertThat(received).hasSize(2);
        }
    }

    @Test
    void onlyARefusalOfTheBodyIsFinalAndNoMessageShowsThePath() throws IOException {
        status = 400;
        webhook().post("{}");
        status = 404;
        assertThatThrownBy(() -> webhook().post("{}"))
                .hasMessageContaining("404")
                .hasMessageNotContaining("secret");
        for (String url : List.of(
                "chat/secret", "ftp://127.0.0.1/secret", "http://127.0.0.1/se cret", "http://me:secret@127.0.0.1/")) {
            assertThatThrownBy(() -> Webhook.at(url))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageNotContaining("cret@")
                    .hasMessageNotContaining("/se");
        }
    }
}
