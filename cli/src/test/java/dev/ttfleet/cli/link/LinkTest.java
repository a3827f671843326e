package dev.ttfleet.cli.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.coordinator.access.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both ends of the link in one process, over HTTPS and the real bus. */
class LinkTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    @TempDir
    Path data;

    @TempDir
    Path agentData;

    private static void until(Callable<Boolean> condition) {
        await().atMost(LONG).pollInterval(Duration.ofMillis(20)).until(condition);
    }

    private static List<Thread> clusterThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(it -> it.getName().matches("(hz\\.|vert\\.?x|link).*"))
                .toList();
    }

    @Test
    void resultsAndLogsOutliveTheCoordinatorAndNoThreadIsLeftBehind() throws IOException {
        List<Thread> threadsBefore = clusterThreads();
        Path token = data.resolve("agent.token");
        var first = new BareCoordinator(data, 0);
        try (var agent = new BareAgent(agentData, first.url(), token).started()) {
            Log live = agent.spool.open(LogId.ofAttempt("j.1"));
            try (first) {
                live.line("before");
                until(() -> first.log("j.1").endsWith("Z before\n"));
                agent.finish("j.2", "token " + Files.readString(token) + "a line of a long log\n".repeat(50_000));
                until(() -> first.logsAtResult.containsKey("j.2"));
                assertThat(first.logsAtResult.get("j.2").lines())
                        .hasSize(50_001)
                        .first()
                        .asString()
                        .contains("token [redacted]");
                assertThat(Git.in(agentData)
                                .withEnv(agent.link.origin().gitEnvironment())
                                .text("ls-remote", agent.link.origin().url("mirror")))
                        .contains(BareCoordinator.REFS);
            }
            assertThat(agent.link.origin().reachable()).isFalse();
            live.line("meanwhile");
            live.close();
            agent.finish("j.3", "alone");
            try (var second = new BareCoordinator(data, first.port)) {
                until(() -> agent.link.flush(LONG, false));
                assertThat(second.logsAtResult.get("j.3")).endsWith("Z alone\n");
                assertThat(second.log("j.1")).matches("\\S+ before\n\\S+ meanwhile\n");
                assertThat(agentData.resolve("logs")).isEmptyDirectory();
            }
        }
        await().untilAsserted(() -> assertThat(threadsBefore).containsAll(clusterThreads()));
    }

    @Test
    void aRevokedTokenCutsItsAgentOffUntilItsFileHoldsAnother() throws IOException {
        Path token = agentData.resolve("token");
        try (var coordinator = new BareCoordinator(data, 0);
                var agent = new BareAgent(agentData, coordinator.url(), token).started()) {
            Tokens tokens = coordinator.access.tokens();
            Files.writeString(token, tokens.create("rack", Role.AGENT, null).token());
            until(() -> !coordinator.requests.isEmpty());

            tokens.revoke("rack");
            agent.finish("j.1", "late");
            assertThat(agent.link.flush(LONG, false)).isFalse();
            assertThat(coordinator.logsAtResult).isEmpty();
            assertThat(coordinator.log("j.1")).isEmpty();

            Files.writeString(token, tokens.create("rack", Role.AGENT, null).token());
            until(() -> coordinator.logsAtResult.containsKey("j.1"));
        }
    }
}
