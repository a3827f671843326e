package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.access.Authority;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A coordinator that speaks HTTPS, a simulated host with two boards and no agent, and a sweep whose tests can be held. */
final class EmptyFleet implements AutoCloseable {
    static final int POINTS = 40;

    final SimulatedHost host;
    final JobText sweep;

    /** While this file exists, each run after the twelfth keeps its board. */
    final Path gate;

    private final Path folder;
    private final Lab lab;
    private final int port = freePort();
    private final List<Object> arguments;
    private final Map<String, String> coordinatorVariables;
    private final String pin;
    private Launched coordinator;

    EmptyFleet(Path folder, Map<String, String> coordinatorVariables) throws IOException {
        this.folder = folder;
        this.coordinatorVariables = coordinatorVariables;
        lab = new Lab(folder.resolve("hosts"));
        host = lab.addHost("node", Card.N150, 2, "6.2.1");
        gate = folder.resolve("gate");
        Repository op = UntilizeStory.repository(folder.resolve("op"));
        op.write("gated-test.sh", """
    #!/usr/bin/env bash
    source "$SIMULATED_HOST/device.sh"
    open_device
    compile_kernels kernels/compute.cpp
    echo "$TT_VISIBLE_DEVICES" >>%1$s.runs
    while [[ -e %1$s ]] && (($(wc -l <%1$s.runs) > 12)); do sleep 0.1; done
    """.formatted(gate)).commit("Wait at a gate");
        sweep = JobText.sweep(op)
                .with("test", "{command: ./gated-test.sh, runs: 1}")
                .sweepingMath("0-" + POINTS, "start");
        // On loopback it would speak plain HTTP, unless it is given a certificate.
        Authority authority = Authority.open(Files.createDirectory(folder.resolve("data")));
        Identity identity = authority.identity("head", List.of("127.0.0.1"));
        pin = Keys.fingerprint(authority.certificate());
        arguments = List.of(
                "coordinator",
                "--data",
                "data",
                "--port",
                port,
                "--cluster-port",
                freePort(),
                "--tls-cert",
                Files.writeString(
                        folder.resolve("chain.pem"),
                        identity.chain().stream().map(Keys::pem).collect(Collectors.joining())),
                "--tls-key",
                Files.writeString(folder.resolve("key.pem"), Keys.pem(identity.key())));
        start();
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private void start() throws IOException {
        coordinator = new Launched(folder, "coordinator", coordinatorVariables, arguments.toArray());
        Fleet.eventually("the coordinator")
                .failFast(() ->
                        assertThat(coordinator.alive()).as(coordinator.err()).isTrue())
                .ignoreExceptions()
                .until(() -> api().boards() != null);
    }

    void restart() throws IOException {
        coordinator.close();
        start();
    }

    int port() {
        return port;
    }

    String url() {
        return "https://127.0.0.1:" + port;
    }

    /** A token that also says which certificates to trust. */
    String pinned(String token) {
        return token.strip() + "." + pin;
    }

    Api api() throws IOException {
        return new Api(new Server(url(), pinned(Files.readString(folder.resolve("data/admin.token")))));
    }

    List<HostView> hosts() throws IOException {
        return List.of(api().server().get("/api/v1/hosts", HostView[].class));
    }

    String submit(JobText job) throws IOException {
        return api().submit(new SavedJobFile("job.yaml", folder, job.toString().getBytes(StandardCharsets.UTF_8)))
                .id();
    }

    /** The board of each run so far. */
    List<String> runs() throws IOException {
        Path file = Path.of(gate + ".runs");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    /** Waits for a run after those so far to be held. */
    void awaitHeldRun() throws IOException {
        int before = Math.max(12, runs().size());
        Fleet.eventually("a run at the gate")
                .failFast(() -> assertThat(api().jobs(1)).noneMatch(JobReply::ended))
                .until(() -> runs().size() > before);
    }

    void assertSweptWhole(String job) throws IOException {
        Fleet.eventually("the sweep's end").until(() -> api().job(job).ended());
        Reports.assertClean(Json.read(api().wholeReport(job, "json"), JsonNode.class), POINTS, 1);
        assertThat(LabControls.misuse(host)).isEmpty();
    }

    @Override
    public void close() {
        coordinator.close();
        lab.close();
    }
}
