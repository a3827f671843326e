package dev.ttfleet.cli.command.service;

import dev.ttfleet.agent.Agent;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.AgentConfigFile;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.Systemd;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        header = "Run an agent, which lends this host's boards to a coordinator.",
        description =
                "It waits for a coordinator that is not up yet. SIGTERM or Ctrl-C drains it: it takes no more work, "
                        + "finishes what runs, and exits. A second signal ends it at once.",
        footer =
                "  ttfleet agent --server https://10.0.0.5:7570 --token-file agent.token \\%n      --data /var/lib/ttfleet-agent")
public final class AgentCommand extends Subcommand {
    @Option(names = "--server", required = true, paramLabel = "URL", description = "The coordinator. Required.")
    private String server = "";

    @Option(
            names = "--token-file",
            required = true,
            paramLabel = "FILE",
            description =
                    "Holds a token with the role agent, such as the coordinator's agent.token; - for standard input. Required.")
    private Path tokenFile = Path.of("");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Its builds, caches and unsent results. Required, but a guest can use a temporary folder.")
    private @Nullable Path data;

    @Mixin
    private final AllocationFlags allocation = new AllocationFlags();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The host's name in the fleet (default: its host name).")
    private @Nullable String name;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A YAML file with tt_smi, reset_groups, labels and more.")
    private @Nullable Path config;

    @Option(
            names = "--cluster-port",
            paramLabel = "PORT",
            description = "For the cluster's membership (default: a free one).")
    private int clusterPort;

    @Option(names = "--bus-port", paramLabel = "PORT", description = "For the event bus (default: a free one).")
    private int busPort;

    @Option(
            names = "--advertise",
            paramLabel = "HOST",
            description = "The address at which the coordinator reaches this host (default: that of the route to it).")
    private @Nullable String advertise;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics there, in plain HTTP; HOST is 127.0.0.1 unless given (default: not at all).")
    private @Nullable String metrics;

    @Override
    public Integer call() throws IOException {
        checkServer(server);
        if (data != null) {
            return run(UserFiles.writableFolder(data));
        }
        if (!allocation.guest()) {
            throw new BadInputException("--data is required, unless the agent is a --guest");
        }
        Path scratch = Files.createTempDirectory(
                Path.of(shell().environment().get("TMPDIR").orElse("/tmp")), "ttfleet-guest-");
        try {
            return run(scratch);
        } finally {
            Folders.delete(scratch);
        }
    }

    private int run(Path folder) throws IOException {
        InetSocketAddress metricsAddress = metrics == null ? null : address(metrics);
        var options = new AgentOptions(
                server,
                absoluteOrInput(tokenFile),
                folder,
                name == null ? allocation.hostName(shell().environment()) : name,
                configIn(config),
                checkedPort("--cluster-port", clusterPort),
                checkedPort("--bus-port", busPort),
                advertise,
                allocation.read(shell().environment(), server));
        StopSignal stop = shell().signals().get();
        try (Agent agent = Agent.start(options)) {
            if (metricsAddress != null) {
                agent.serveMetrics(metricsAddress);
            }
            var unused =
                    CompletableFuture.anyOf(agent.outdated(), agent.leaving()).thenRun(stop::request);
            Systemd.tellReady(shell());
            stop.await();
            terminal()
                    .note(
                            agent.leaving()
                                    .thenApply(why -> "The agent leaves, as " + why + ".")
                                    .getNow(
                                            "Draining: the agent finishes what runs, and then exits. A second signal ends it at once."));
            agent.drain();
            if (agent.outdated().isDone()) {
                throw new IOException(agent.outdated().join() + ", and start the agent again"
                        + (data == null ? "" : "; its results are kept"));
            }
        }
        return ExitCode.DONE;
    }

    static Path absoluteOrInput(Path tokenFile) {
        return tokenFile.equals(AgentOptions.INPUT) ? tokenFile : tokenFile.toAbsolutePath();
    }

    static void checkServer(String url) {
        try {
            ServerUrl.checked(url);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--server: " + e.getMessage());
        }
    }

    static InetSocketAddress address(String text) {
        int colon = text.lastIndexOf(':');
        String port = text.substring(colon + 1);
        if (colon == 0 || !port.matches("[1-9]\\d{0,4}")) {
            throw new BadInputException(
                    "--metrics must be a port, or HOST:PORT such as 0.0.0.0:7572, not '" + text + "'");
        }
        return new InetSocketAddress(
                colon < 0 ? "127.0.0.1" : text.substring(0, colon), checkedPort("--metrics", Integer.parseInt(port)));
    }

    static int checkedPort(String flag, int port) {
        if (port < 0 || port > 65_535) {
            throw new BadInputException(flag + " must be from 0 to 65535, not " + port);
        }
        return port;
    }

    public static AgentConfig configIn(@Nullable Path file) {
        return file == null ? AgentConfig.DEFAULT : AgentConfigFile.read(file);
    }
}
