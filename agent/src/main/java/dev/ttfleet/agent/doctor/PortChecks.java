package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.link.CoordinatorProbe;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.UnreachableException;
import dev.ttfleet.common.link.PortProbe;
import dev.ttfleet.common.link.PortTargets;
import dev.ttfleet.common.link.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way from this host to the coordinator's three ports. It neither enrols nor joins the cluster. */
final class PortChecks {
    private static final Diagnosis.Subject OUT = new Diagnosis.Subject("ports-out");
    private static final Duration PATIENCE = PortProbe.PATIENCE.multipliedBy(5);

    private final DoctorOptions options;
    private final Path scratch;
    private final OwnPorts own;
    private final Consumer<Diagnosis> out;

    PortChecks(DoctorOptions options, Path scratch, boolean agentRuns, Consumer<Diagnosis> out) {
        this.options = options;
        this.scratch = scratch;
        this.own = new OwnPorts(options.ports(), agentRuns);
        this.out = out;
    }

    /** Goes on to the way back. Returns how far this host's clock is ahead of the coordinator's, if that answered. */
    @Nullable
    Duration run() {
        Duration skew = null;
        String url = options.server();
        Path tokenFile = options.tokenFile();
        if (url == null || tokenFile == null) {
            out.accept(OUT.skipped("no --server was given"));
            own.alone("no --server was given to call back").forEach(out);
        } else {
            DoctorOptions.Ports ports = options.ports();
            skew = reach(new CoordinatorProbe(new AgentOptions(
                    url,
                    tokenFile,
                    scratch,
                    options.name(),
                    options.config(),
                    ports.cluster(),
                    ports.bus(),
                    ports.advertise(),
                    Allocation.OWN_HOST)));
        }
        own.metrics().ifPresent(out);
        return skew;
    }

    private @Nullable Duration reach(CoordinatorProbe approach) {
        Server server;
        PortTargets bearings;
        Duration skew;
        try {
            server = approach.server().withPatience(PATIENCE);
            // The first call also sets up the connection, which would pass for a difference between the clocks.
            server.bytes(PortTargets.ROUTE);
            Instant asked = Instant.now();
            bearings = server.get(PortTargets.ROUTE, PortTargets.class);
            skew = Duration.between(
                    bearings.time(),
                    asked.plus(Duration.between(asked, Instant.now()).dividedBy(2)));
        } catch (IOException e) {
            out.accept(unanswered(e));
            own.alone("the coordinator could not be asked to call back").forEach(out);
            return null;
        }
        out.accept(
                bearings.protocol() == Protocol.VERSION
                        ? OUT.ok("HTTP: " + server.url() + " takes the token")
                        : OUT.fault(
                                "HTTP: the coordinator speaks protocol " + bearings.protocol() + ", and this ttfleet "
                                        + Protocol.VERSION,
                                "install the same release of ttfleet on both"));
        try {
            MemberAddress place = approach.place(bearings);
            InetAddress coordinator = InetAddress.getByName(bearings.clusterHost());
            out.accept(knock("cluster", coordinator, bearings.clusterPort()));
            out.accept(knock("bus", coordinator, bearings.busPort()));
            own.fromCoordinator(server, bearings, place).forEach(out);
        } catch (IOException e) {
            out.accept(
                    OUT.fault(
                            String.valueOf(e.getMessage()),
                            "give the coordinator an --advertise that this host reaches, and this host one that the coordinator reaches"));
        }
        return skew;
    }

    private static Diagnosis unanswered(IOException e) {
        String text = "HTTP: " + e.getMessage();
        if (e instanceof UnreachableException) {
            return OUT.fault(
                    text,
                    "see that the coordinator runs with a --host that this host reaches, that --server has its scheme and port, and that firewalls let this host through to it");
        }
        if (e instanceof RefusedException refused && refused.status() != 401 && refused.status() != 403) {
            return OUT.unknown(
                    text, "see that --server names the coordinator, and that its release is not older than this one");
        }
        return OUT.fault(
                text,
                "copy agent.token from the coordinator's data folder to --token-file, for the agent's user to read");
    }

    private static Diagnosis knock(String port, InetAddress coordinator, int number) {
        PortProbe knock = PortProbe.at(coordinator, number);
        String text = port + ": " + OwnPorts.outcome("this host", knock, new InetSocketAddress(coordinator, number));
        return knock == PortProbe.OPEN
                ? OUT.ok(text)
                : OUT.fault(
                        text,
                        "open that TCP port to this host, on the coordinator's host and on the way; its --" + port
                                + "-port keeps the number fixed");
    }
}
