package dev.ttfleet.cli.command.service;

import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.shell.Systemd;
import dev.ttfleet.common.text.ShellWord;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Durations;
import dev.ttfleet.common.yaml.Sizes;
import dev.ttfleet.coordinator.Coordinator;
import dev.ttfleet.coordinator.CoordinatorOptions;
import dev.ttfleet.coordinator.slurm.SlurmSetting;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "coordinator",
        header = "Run the coordinator, which keeps the jobs and hands out the work.",
        description = "At its first start it writes admin.token, for clients, and agent.token into its data folder. "
                + "It serves plain HTTP on loopback, and HTTPS on any other address.",
        footer = {
            "  ttfleet coordinator --data ~/ttfleet-data",
            "  ttfleet coordinator --data /var/lib/ttfleet --host 10.0.0.5"
        })
public final class CoordinatorCommand extends Subcommand {
    @Option(
            names = "--data",
            required = true,
            paramLabel = "DIR",
            description = "Its database, tokens, git mirrors, logs and reports. Required.")
    private Path data = Path.of("");

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on (default: 127.0.0.1).")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "For HTTP or HTTPS (default: 7570).")
    private int port = 7570;

    @Option(
            names = "--cluster-port",
            paramLabel = "PORT",
            description = "For the cluster's membership (default: 7571).")
    private int clusterPort = 7571;

    @Option(names = "--bus-port", paramLabel = "PORT", description = "For the event bus (default: a free one).")
    private int busPort;

    @Option(
            names = "--advertise",
            paramLabel = "HOST",
            description = "The name or address at which agents reach this machine, if that is not --host.")
    private @Nullable String advertise;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "A PEM chain for HTTPS (default: a certificate from its own CA, which tokens pin).")
    private @Nullable Path tlsCert;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The PEM key of --tls-cert.")
    private @Nullable Path tlsKey;

    @Option(
            names = "--keep-jobs",
            paramLabel = "TIME",
            description = "How long ended jobs are kept, such as 30d (default: 365d).")
    private @Nullable String keepJobs;

    @Option(
            names = "--log-budget",
            paramLabel = "SIZE",
            description = "The disk space for logs, of which the oldest go first (default: 20G).")
    private @Nullable String logBudget;

    @Option(
            names = "--webhook",
            paramLabel = "URL",
            description = "Gets a POST when a job ends or a board is quarantined (default: TTFLEET_WEBHOOK).")
    private @Nullable String webhook;

    @Option(
            names = "--slurm",
            paramLabel = "N:SCRIPT",
            description =
                    "While jobs wait for boards, borrow up to N hosts with this sbatch script (default: TTFLEET_SLURM).")
    private @Nullable String slurm;

    @Override
    public Integer call() throws IOException {
        var options = new CoordinatorOptions(
                data,
                host,
                port,
                clusterPort,
                busPort,
                advertise,
                tlsCert,
                tlsKey,
                keepJobs == null
                        ? null
                        : Durations.parse(keepJobs)
                                .filter(it -> !it.isZero())
                                .orElseThrow(() -> new BadInputException(
                                        "--keep-jobs must be a time such as 30d, not '" + keepJobs + "'")),
                logBudget == null
                        ? null
                        : Sizes.parse(logBudget)
                                .orElseThrow(() -> new BadInputException(
                                        "--log-budget must be a size such as 50G, not '" + logBudget + "'")),
                Optional.ofNullable(webhook)
                        .or(() -> shell().environment().get("TTFLEET_WEBHOOK"))
                        .map(Webhook::at)
                        .orElse(null),
                Optional.ofNullable(slurm)
                        .or(() -> shell().environment().get("TTFLEET_SLURM"))
                        .map(SlurmSetting::parse)
                        .orElse(null));
        StopSignal stop = shell().signals().get();
        try (Coordinator coordinator = Coordinator.start(options)) {
            terminal().say("""
                    The coordinator is ready. For clients:
                      export TTFLEET_SERVER=%1$s TTFLEET_TOKEN=$(cat %2$s)
                    On each host with cards, with a copy of agent.token:
                      ttfleet agent --server %1$s --token-file %3$s --data DIR""".formatted(
                            ShellWord.of(coordinator.url()),
                            ShellWord.of(options.data().resolve("admin.token")),
                            ShellWord.of(options.data().resolve("agent.token"))));
            Systemd.tellReady(shell());
            stop.await();
        }
        return ExitCode.DONE;
    }
}
