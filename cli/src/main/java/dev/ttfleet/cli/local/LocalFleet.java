package dev.ttfleet.cli.local;

import dev.ttfleet.agent.Agent;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Connection;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.coordinator.Coordinator;
import dev.ttfleet.coordinator.CoordinatorOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A whole fleet in this process, on loopback and free ports. Its parts talk over HTTP and the bus, as anywhere. */
public final class LocalFleet implements AutoCloseable {
    private static final Duration JOINING = Duration.ofSeconds(90);

    private static final String URL_FILE = "coordinator.url";
    private static final String ADMIN_TOKEN = "coordinator/admin.token";

    private final Path data;
    private final Coordinator coordinator;
    private final Api api;
    private final Map<String, Agent> agents = new LinkedHashMap<>();

    private LocalFleet(Path data, Coordinator coordinator) {
        this.data = data;
        this.coordinator = coordinator;
        api = new Api(new Server(coordinator.url(), Connection.tokenIn(adminTokenFile())));
    }

    /** Starts a coordinator with no agents yet. From then on, this process logs to {@link #log}. */
    public static LocalFleet start(Path folder) throws IOException {
        Path data = UserFiles.writableFolder(folder);
        ServiceLog.divertTo(logIn(data));
        var fleet = new LocalFleet(data, Coordinator.start(CoordinatorOptions.local(data.resolve("coordinator"))));
        Files.writeString(data.resolve(URL_FILE), fleet.coordinator.url());
        return fleet;
    }

    /** The coordinator that another command runs in a folder now. */
    public static Api join(Path data) throws IOException {
        return new Api(
                new Server(Files.readString(data.resolve(URL_FILE)), Connection.tokenIn(data.resolve(ADMIN_TOKEN))));
    }

    public static boolean hasRunIn(Path data) {
        return Files.exists(data.resolve(ADMIN_TOKEN));
    }

    public Api api() {
        return api;
    }

    public Path adminTokenFile() {
        return data.resolve(ADMIN_TOKEN);
    }

    public Path log() {
        return logIn(data);
    }

    private static Path logIn(Path data) {
        return data.resolve("ttfleet.log");
    }

    /** The folder with the logs of a job's builds and tests. */
    public Path logsOf(JobReply job) {
        return data.resolve("coordinator/logs/jobs").resolve(job.id());
    }

    /** Cancels what an earlier command left in the same folder when it was killed: nobody waits for it now. */
    public void cancelOpenJobs() throws IOException {
        for (JobReply job : api.jobs(100)) {
            if (!job.ended()) {
                api.steer(job.id(), "cancel");
            }
        }
    }

    public void addAgent(String name, AgentConfig config) throws IOException {
        Path token = data.resolve("coordinator/agent.token");
        agents.put(
                name,
                Agent.start(new AgentOptions(
                        coordinator.url(),
                        token,
                        data.resolve("agents").resolve(name),
                        name,
                        config,
                        0,
                        0,
                        null,
                        Allocation.OWN_HOST)));
    }

    /** Waits until every agent has reported boards. Returns false if a stop was requested first. */
    public boolean awaitBoards(StopSignal stop) throws IOException {
        Instant deadline = SteadyClock.SYSTEM.instant().plus(JOINING);
        while (!stop.await(Duration.ofMillis(100))) {
            Set<String> missing = new LinkedHashSet<>(agents.keySet());
            api.boards().stream()
                    .filter(board -> board.state() != BoardView.State.OFFLINE)
                    .forEach(board -> missing.remove(board.host()));
            if (missing.isEmpty()) {
                return true;
            }
            if (SteadyClock.SYSTEM.instant().isAfter(deadline)) {
                throw new IOException("no board was reported by " + String.join(", ", missing) + "; see " + log());
            }
        }
        return false;
    }

    /** Cancels the open jobs, and lets the agents recover their boards before they stop. */
    @Override
    public void close() throws IOException {
        try (coordinator) {
            try {
                Files.deleteIfExists(data.resolve(URL_FILE));
                cancelOpenJobs();
            } finally {
                CompletableFuture.allOf(agents.values().stream()
                                .map(agent ->
                                        CompletableFuture.runAsync(() -> stop(agent), task -> new Thread(task).start()))
                                .toArray(CompletableFuture[]::new))
                        .join();
            }
        }
    }

    private static void stop(Agent agent) {
        try (agent) {
            agent.drain();
        }
    }
}
