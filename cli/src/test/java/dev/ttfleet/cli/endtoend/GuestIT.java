package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.TokenRequest;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuestIT {
    @TempDir
    Path folder;

    private EmptyFleet fleet;
    private Path token;

    @BeforeEach
    void start() throws IOException {
        fleet = new EmptyFleet(folder, Map.of());
        token = Files.writeString(
                folder.resolve("token"),
                fleet.pinned(fleet.api()
                        .createToken(new TokenRequest("guests", Role.AGENT, "1h"))
                        .path("token")
                        .asText()));
    }

    @AfterEach
    void stop() {
        fleet.close();
    }

    private Launched agent(String name, String url, Map<String, String> variables, Object... more) throws IOException {
        return new Launched(
                folder,
                name,
                variables,
                Stream.concat(
                                Stream.of(
                                        "agent",
                                        "--server",
                                        url,
                                        "--token-file",
                                        token,
                                        "--name",
                                        name,
                                        "--config",
                                        fleet.host.agentConfig()),
                                Stream.of(more))
                        .toArray());
    }

    @Test
    void guestsBehindAProxyKeepToTheirBoardAndLoseNothingWhenTheyAreEnded() throws IOException {
        Files.createFile(fleet.gate);
        String job = fleet.submit(fleet.sweep);
        String pci = fleet.host.boards().get(1).pci();
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        try (var proxy = new TunnelProxy(fleet.port(), "me:p@ss")) {
            Map<String, String> variables = Map.of(
                    "https_proxy",
                    "http://me:p%40ss@127.0.0.1:" + proxy.port(),
                    "no_proxy",
                    "none.invalid",
                    "TMPDIR",
                    scratch.toString(),
                    "TT_VISIBLE_DEVICES",
                    pci);
            try (Launched first = agent("first", fleet.url(), variables, "--guest")) {
                fleet.awaitHeldRun();
                assertThat(fleet.hosts())
                        .singleElement()
                        .satisfies(host -> assertThat(host.leaves()).isNotNull());
                assertThat(socketsOf(first, proxy)).isNotEmpty().containsOnly("to the proxy");
                fleet.restart();
                Fleet.eventually("the guest's return")
                        .until(() -> fleet.hosts().get(0).connected());

                // As a scheduler does.
                first.handle().descendants().toList().forEach(ProcessHandle::destroy);
                first.sigterm();
                first.awaitExit().exited(0);
            }
            assertThat(fleet.hosts()).isEmpty();
            assertThat(fleet.api().boards()).isEmpty();
            assertThat(scratch).isEmptyDirectory();

            Files.delete(fleet.gate);
            // Only the proxy knows this name, and the certificate lacks it.
            String alias = "https://forwarded.invalid:" + fleet.port();
            try (Launched second = agent("second", alias, variables, "--guest", "--leave-when-idle", "5s")) {
                assertThat(second.awaitExit().exited(0).err()).contains("no work for");
            }
        }
        fleet.assertSweptWhole(job);
        assertThat(Set.copyOf(fleet.runs())).hasSize(1);
        assertThat(LabControls.resets(fleet.host)).allMatch(pci::equals);
    }

    /** Each TCP socket of a process, by the kernel's tables. */
    private static List<String> socketsOf(Launched process, TunnelProxy proxy) throws IOException {
        Path proc = Path.of("/proc/" + process.handle().pid());
        var open = new HashSet<String>();
        for (Path descriptor : Folders.children(proc.resolve("fd"))) {
            try {
                open.add(Files.readSymbolicLink(descriptor).toString());
            } catch (NoSuchFileException e) {
                // It has just been closed.
            }
        }
        var sockets = new ArrayList<String>();
        for (Path table : Stream.of("net/tcp", "net/tcp6")
                .map(proc::resolve)
                .filter(Files::exists)
                .toList()) {
            Files.readAllLines(table).stream()
                    .map(line -> line.strip().split(" +", -1))
                    .filter(row -> open.contains("socket:[" + row[9] + "]"))
                    .forEach(row -> sockets.add(
                            row[2].endsWith(":%04X".formatted(proxy.port())) ? "to the proxy" : row[1] + " " + row[2]));
        }
        return sockets;
    }

    @Test
    void agentThatTheCoordinatorCannotReachBecomesAGuest() throws IOException {
        // Whoever dials its cluster port gets no answer from it. NAT itself is in bench/partition.
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Launched agent = agent(
                        "hidden", fleet.url(), Map.of(), "--data", "hidden", "--cluster-port", taken.getLocalPort())) {
            fleet.assertSweptWhole(fleet.submit(fleet.sweep));
            assertThat(agent.err()).contains("It goes on as a guest");

            fleet.api().revokeToken("guests");
            Fleet.eventually("its token to be refused").until(() -> agent.err().contains("revoked"));
        }
    }
}
