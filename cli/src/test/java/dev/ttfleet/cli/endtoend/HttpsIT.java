package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.tls.Identity;
import dev.ttfleet.common.tls.Keys;
import dev.ttfleet.coordinator.access.Authority;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Inet6Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator with an operator's own certificate, on IPv6 where this host has it. */
class HttpsIT {
    @TempDir
    Path folder;

    @Test
    void localWorkIsUploadedAndRunOverHttps() throws IOException, GeneralSecurityException {
        String host = Addresses.local().stream().anyMatch(it -> it.isLoopbackAddress() && it instanceof Inet6Address)
                ? "::1"
                : "127.0.0.1";
        Authority company = Authority.create("company");
        Identity identity = company.identity("lab-head", List.of(host));
        Path chain = Files.writeString(
                folder.resolve("chain.pem"), Keys.pem(identity.chain().get(0)));
        Path key = Files.writeString(folder.resolve("key.pem"), Keys.pem(identity.key()));
        Map<String, String> variables = trusting(company);
        Repository work = Repository.create(folder.resolve("work"));
        work.write("note", "committed\n").commit("Begin");
        work.write("note", "not committed\n");

        try (var lab = new Lab(folder.resolve("hosts"));
                var coordinator = new Launched(
                        folder,
                        "coordinator",
                        Map.of(),
                        "coordinator",
                        "--data",
                        "data",
                        "--host",
                        host,
                        "--port",
                        0,
                        "--cluster-port",
                        0,
                        "--tls-cert",
                        chain,
                        "--tls-key",
                        key)) {
            SimulatedHost alpha = lab.addHost("alpha", Card.N150, 1, "6.2.1");
            Fleet.eventually("the coordinator")
                    .failFast(() -> assertThat(coordinator.alive())
                            .as(coordinator.err())
                            .isTrue())
                    .until(() -> coordinator.out().contains("ttfleet agent"));
            String url = coordinator.out().replaceFirst("(?s).*TTFLEET_SERVER='?([^' ]+).*", "$1");
            variables.put("TTFLEET_SERVER", url);
            variables.put(
                    "TTFLEET_TOKEN",
                    Files.readString(folder.resolve("data/admin.token")).strip());
            assertThat(Ran.command(variables, "boards").exited(3).err()).contains("does not trust its certificate");

            try (var agent = new Launched(
                            folder,
                            "agent",
                            variables,
                            "agent",
                            "--server",
                            url,
                            "--token-file",
                            "data/agent.token",
                            "--data",
                            "agent",
                            "--config",
                            alpha.agentConfig());
                    var run = new Launched(
                            work.folder(), folder.resolve("run").toString(), variables, "run", "--", "cat", "note")) {
                Fleet.eventually("the run")
                        .failFast(() -> assertThat(agent.err()).doesNotContain("WARN"))
                        .until(() -> !run.alive());
                assertThat(run.awaitExit().exited(0).out()).contains("not committed");
            }
        }
    }

    /** What docs/security.md gives for a CA that the system does not know. */
    private Map<String, String> trusting(Authority company) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("company", company.certificate());
        try (OutputStream out = Files.newOutputStream(folder.resolve("trust.jks"))) {
            store.store(out, "changeit".toCharArray());
        }
        return new HashMap<>(Map.of(
                "TTFLEET_JAVA_OPTS",
                "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.jks"),
                "GIT_SSL_CAINFO",
                Files.writeString(folder.resolve("company.pem"), Keys.pem(company.certificate()))
                        .toString()));
    }
}
