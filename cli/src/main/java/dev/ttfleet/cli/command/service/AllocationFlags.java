package dev.ttfleet.cli.command.service;

import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.common.http.HttpsProxy;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.slurm.Slurm;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Durations;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** What an agent has been given of its machine: by its flags, and for a guest by its scheduler. */
final class AllocationFlags {
    @Option(
            names = "--guest",
            description =
                    "On a borrowed machine: open no port, and dial only the coordinator's, through HTTPS_PROXY if that is set.")
    private boolean guest;

    @Option(
            names = "--boards",
            split = ",",
            paramLabel = "BOARD",
            description =
                    "Use only these, by id, PCI address or node number (default for a guest: TT_VISIBLE_DEVICES, or all that it may open).")
    private List<String> boards = new ArrayList<>();

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "Hand the work back and exit by then. A guest also keeps to its Slurm job's time limit.")
    private @Nullable String lasts;

    @Option(names = "--leave-when-idle", paramLabel = "TIME", description = "Exit after this time with no work.")
    private @Nullable String idleLimit;

    boolean guest() {
        return guest;
    }

    /** A host's name, with its Slurm job's id for a guest, since several may share a node. */
    String hostName(Environment environment) throws IOException {
        return Environment.hostName()
                + new Slurm(environment.variables())
                        .job()
                        .filter(unused -> guest)
                        .map(job -> "-" + job)
                        .orElse("");
    }

    Allocation read(Environment environment, String server) {
        String visible = environment.variables().get("TT_VISIBLE_DEVICES");
        List<String> named = (!boards.isEmpty() || !guest || visible == null ? boards : List.of(visible.split(",", -1)))
                .stream().map(String::strip).toList();
        if (named.contains("")) {
            throw new BadInputException((boards.isEmpty() ? "TT_VISIBLE_DEVICES" : "--boards")
                    + " has an empty name; list the boards that this agent may use");
        }
        Duration uptime = Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        Optional<Duration> bySlurm = guest ? slurmTime(environment) : Optional.empty();
        try {
            return new Allocation(
                    guest,
                    guest
                            ? HttpsProxy.of(environment.variables(), ServerUrl.checked(server))
                                    .orElse(null)
                            : null,
                    named,
                    Stream.concat(time("--for", lasts).map(it -> it.minus(uptime)).stream(), bySlurm.stream())
                            .min(Comparator.naturalOrder())
                            .orElse(null),
                    time("--leave-when-idle", idleLimit).orElse(null),
                    boards.isEmpty());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    /** A container may have Slurm's variables without its commands. */
    private static Optional<Duration> slurmTime(Environment environment) {
        try {
            return new Slurm(environment.variables()).timeLeft(Instant.now());
        } catch (IOException e) {
            LoggerFactory.getLogger(AllocationFlags.class)
                    .warn("Cannot learn the Slurm job's time limit, so only --for sets a deadline: {}", e.getMessage());
            return Optional.empty();
        }
    }

    private static Optional<Duration> time(String flag, @Nullable String text) {
        return Optional.ofNullable(text)
                .map(given -> Durations.parse(given)
                        .filter(it -> !it.isZero())
                        .orElseThrow(() -> new BadInputException(
                                flag + " must be a time such as 90s or 2h, not '" + given + "'")));
    }
}
