package dev.ttfleet.cli.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.cluster.ClusterMember;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.Token;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Admission;
import dev.ttfleet.common.link.Enrolment;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.access.Authority;
import dev.ttfleet.coordinator.access.Caller;
import io.vertx.core.eventbus.DeliveryOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.SignatureException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the coordinator does with peers that lack something an enrolled agent has. */
class BusGuardTest {
    private static final KeyPair KEYS = Keys.generate();

    @TempDir
    static Path data;

    private static BareCoordinator coordinator;
    private static String token;
    private static Caller caller;
    private static Admission admission;

    @BeforeAll
    static void start() throws IOException {
        coordinator = new BareCoordinator(data, 0);
        token = Files.readString(data.resolve("agent.token"));
        caller = coordinator.access.tokens().check(token).orElseThrow();
        admission = coordinator.hub.enrol(
                caller, new Enrolment(Protocol.VERSION, "host", Keys.pem(KEYS.getPublic()), Release.version()));
    }

    @AfterAll
    static void stop() {
        coordinator.close();
    }

    private static Identity enrolled() {
        return new Identity(KEYS.getPrivate(), List.of(Keys.certificate(admission.certificate())));
    }

    private static ClusterMember join(Identity identity) throws IOException {
        return ClusterMember.join(
                admission.cluster(),
                "127.0.0.1:" + admission.clusterPort(),
                new MemberAddress(InetAddress.getLoopbackAddress(), "127.0.0.1", 0, 0),
                identity,
                Keys.certificate(admission.authority()));
    }

    private static SyncReply sync(ClusterMember node, String pass, String host, String result, Duration limit)
            throws IOException {
        var asked = node.vertx()
                .eventBus()
                .<byte[]>request(
                        Protocol.SYNC,
                        Json.bytes(BareAgent.request(host, 1, List.of(result))),
                        new DeliveryOptions().addHeader(Protocol.PASS, pass));
        return Json.read(ClusterMember.await(asked, limit).body(), SyncReply.class);
    }

    @Test
    void aPeerWithoutACertificateFromTheCoordinatorGetsNothingFromTheBus() throws IOException {
        try (ClusterMember stranger = join(Authority.create("another CA").identity("stranger", List.of()))) {
            assertThatThrownBy(() -> sync(stranger, admission.pass(), "host", "stranger.1", Duration.ofSeconds(1)))
                    .isInstanceOf(IOException.class);
        }
        assertThat(coordinator.logsAtResult).doesNotContainKey("stranger.1");
    }

    @Test
    void anAgentNeedsItsPassAndSpeaksOnlyForItsOwnHost() throws IOException {
        Duration limit = Duration.ofSeconds(30);
        try (ClusterMember agent = join(enrolled())) {
            assertThat(sync(agent, admission.pass(), "host", "own.1", limit).forget())
                    .containsExactly("own.1");
            assertThat(sync(agent, admission.pass(), "other", "other.1", limit).refusal())
                    .contains("cannot speak for other");
            assertThatThrownBy(() -> sync(agent, "", "host", "other.2", limit))
                    .hasMessageContaining("has not enrolled");
        }
        assertThat(coordinator.logsAtResult).doesNotContainKeys("other.1", "other.2");
    }

    @Test
    void anAgentsCertificateCannotPassForTheCoordinators() {
        assertThatThrownBy(() -> enrolled()
                        .chain()
                        .get(0)
                        .verify(Keys.certificate(admission.authority()).getPublicKey()))
                .isInstanceOf(SignatureException.class);
    }

    @Test
    void aClientTrustsOnlyTheCaThatItsTokenPins() {
        String secret = Token.parse(token).secret();
        assertThat(new Server(coordinator.url(), token).healthy()).isTrue();
        assertThatThrownBy(() ->
                        new Server(coordinator.url(), new Token(secret, "0".repeat(64)).text()).bytes("/healthz"))
                .hasMessageContaining("not from the CA that the token pins");
        assertThatThrownBy(() -> new Server(coordinator.url(), secret).bytes("/healthz"))
                .hasMessageContaining("the token pins no CA");
    }
}
