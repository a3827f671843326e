package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.Connection;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.contract.Contract;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.UnreachableException;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A coordinator and the agents alpha and beta as real processes. Each agent has two simulated boards. */
final class Fleet implements AutoCloseable {
    static final String COORDINATOR = "coordinator";

    /** Repositories under this URL are those of {@link #privateFolder}, but only for the coordinator's git. */
    static final String PRIVATE_URL = "file:///only-the-coordinator-can-read/";

    private final Path folder = Files.createTempDirectory("ttfleet-it-");
    private final Lab lab = new Lab(folder.resolve("hosts"));
    private final Map<String, Launched> processes = new LinkedHashMap<>();
    private final Set<String> checked = new HashSet<>();
    private final int port;
    private final int clusterPort;
    private final int metricsPort;

    Fleet() throws IOException {
        try (var first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var third = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = first.getLocalPort();
            clusterPort = second.getLocalPort();
            metricsPort = third.getLocalPort();
        }
        lab.addHost("alpha", Card.N150, 2, "6.2.1");
        lab.addHost("beta", Card.N150, 2, "3.0.38");
        Files.writeString(
                folder.resolve("gitconfig"), "[url \"%s/\"]%ninsteadOf = %s%n".formatted(privateFolder(), PRIVATE_URL));
    }

    /** The limit only ends a hang. One wait can span whole jobs on a busy machine, so it is far above any of them. */
    static ConditionFactory eventually(String what) {
        return Awaitility.await(what)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(3));
    }

    Lab lab() {
        return lab;
    }

    SimulatedHost host(String name) {
        return lab.hosts().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Path privateFolder() {
        return folder.resolve("private");
    }

    /** The data folder of the coordinator or of an agent. */
    Path data(String name) {
        return folder.resolve("data").resolve(name);
    }

    Launched process(String name) {
        return processes.get(name);
    }

    /** Starts whatever is not running, and waits until every board is idle. */
    void ready() throws IOException {
        start(COORDINATOR);
        for (SimulatedHost host : lab.hosts()) {
            start(host.name());
        }
        eventually("every board to be idle")
                .failFast(
                        "a process has exited",
                        () -> !processes.values().stream().allMatch(Launched::alive))
                .ignoreExceptions()
                .until(() -> api().boardsJson()
                                .valueStream()
                                .filter(it -> it.path("state").asText().equals("idle"))
                                .count()
                        == lab.boards().size());
    }

    /** Starts the coordinator or an agent, unless it is running. */
    void start(String name) throws IOException {
        if (processes.containsKey(name) && process(name).alive()) {
            return;
        }
        processes.put(
                name,
                name.equals(COORDINATOR)
                        ? new Launched(
                                folder,
                                name,
                                Map.of(
                                        "GIT_CONFIG_GLOBAL",
                                        folder.resolve("gitconfig").toString()),
                                "coordinator",
                                "--data",
                                data(name),
                                "--port",
                                port,
                                "--cluster-port",
                                clusterPort)
                        : new Launched(folder, name, Map.of(), agentArguments(name)));
    }

    private Object[] agentArguments(String name) {
        var arguments =
                new ArrayList<Object>(List.of("agent", "--data", data(name), "--server", url(), "--name", name));
        arguments.addAll(List.of(
                "--token-file",
                data(COORDINATOR).resolve("agent.token"),
                "--config",
                host(name).agentConfig()));
        if (name.equals("alpha")) {
            arguments.addAll(List.of("--metrics", metricsPort));
        }
        return arguments.toArray();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Where alpha serves its own metrics. */
    String agentMetricsUrl() {
        return "http://127.0.0.1:" + metricsPort;
    }

    private String adminToken() {
        return Connection.tokenIn(data(COORDINATOR).resolve("admin.token"));
    }

    Api api() {
        return new Api(new Server(url(), adminToken()));
    }

    /** What a client needs in its environment. */
    Map<String, String> variables() {
        var variables = new HashMap<>(Launched.homeIn(folder));
        variables.put("TTFLEET_SERVER", url());
        variables.put("TTFLEET_TOKEN", adminToken());
        return variables;
    }

    /** Runs a client command as the admin. */
    Ran ttfleet(Object... arguments) {
        return Ran.command(variables(), arguments);
    }

    /** Submits a job, and returns its id. */
    String submit(JobText job) throws IOException {
        return api().submit(new SavedJobFile("job.yaml", folder, job.toString().getBytes(StandardCharsets.UTF_8)))
                .id();
    }

    JobReply awaitJob(String id, String what, Predicate<JobReply> condition) {
        return eventually("job " + id + ": " + what)
                .ignoreExceptionsInstanceOf(UnreachableException.class)
                .until(() -> api().job(id), condition);
    }

    /** Waits for a job to finish, and returns its report. */
    JsonNode report(String id) throws IOException {
        JobReply job = awaitJob(id, "its end", JobReply::ended);
        assertThat(job.state()).as(job.message()).isEqualTo("finished");
        return Json.read(api().wholeReport(id, "json"), JsonNode.class);
    }

    /** Undoes what a test may have left: open jobs and drained boards. */
    void tidy() throws IOException {
        if (!process(COORDINATOR).alive()) {
            return;
        }
        for (JobReply job : api().jobs(100)) {
            if (!job.ended()) {
                api().steer(job.id(), "cancel");
            }
        }
        for (JsonNode board : api().boardsJson()) {
            if (board.path("state").asText().equals("drained")) {
                api().steerBoard(board.path("id").asText(), "undrain");
            }
        }
    }

    /** Holds the report of each new job against its schema, so that every kind of report that a test makes is covered. */
    void checkReports() throws IOException {
        if (!process(COORDINATOR).alive()) {
            return;
        }
        for (JobReply job : api().jobs(100)) {
            if (checked.add(job.id())) {
                Contract.assertReport(Json.read(api().wholeReport(job.id(), "json"), JsonNode.class));
            }
        }
    }

    /** The end of each process's log, and the fleet as users see it. */
    String diagnosis() throws IOException {
        var text = new StringBuilder();
        for (Map.Entry<String, Launched> each : processes.entrySet()) {
            List<String> lines = each.getValue().err().lines().toList();
            text.append("---- ").append(each.getKey()).append('\n');
            lines.subList(Math.max(0, lines.size() - 30), lines.size())
                    .forEach(line -> text.append(line).append('\n'));
        }
        if (Files.exists(data(COORDINATOR).resolve("admin.token"))) {
            String logs = ttfleet("logs").out();
            text.append(ttfleet("boards").out())
                    .append(ttfleet("status").out())
                    .append(logs.substring(Math.max(0, logs.length() - 2000)));
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        processes.values().forEach(Launched::close);
        lab.close();
        eventually("the fleet's folder to go").ignoreExceptions().untilAsserted(() -> Folders.delete(folder));
    }
}
