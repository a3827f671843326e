package dev.ttfleet.agent.doctor;

import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.link.DialBack;
import dev.ttfleet.common.link.PortProbe;
import dev.ttfleet.common.link.PortTargets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ports that an agent listens on. The doctor listens in its place while the coordinator calls back, but never takes
 * a fixed port from an agent that is running, which lets go of it at each reconnection.
 */
final class OwnPorts {
    private static final Diagnosis.Subject IN = new Diagnosis.Subject("ports-in");
    private static final Duration ARRIVAL = Duration.ofSeconds(1);

    private final DoctorOptions.Ports ports;
    private final boolean agentRuns;

    OwnPorts(DoctorOptions.Ports ports, boolean agentRuns) {
        this.ports = ports;
        this.agentRuns = agentRuns;
    }

    /** What can be said with no coordinator. */
    List<Diagnosis> alone(String why) {
        var checks = new ArrayList<Diagnosis>();
        taken("cluster", new InetSocketAddress(ports.cluster())).ifPresent(checks::add);
        taken("bus", new InetSocketAddress(ports.bus())).ifPresent(checks::add);
        checks.add(IN.skipped(why));
        return checks;
    }

    Optional<Diagnosis> metrics() {
        return Optional.ofNullable(ports.metrics()).flatMap(address -> taken("metrics", address));
    }

    /** Binds without listening, so nobody can connect. */
    private Optional<Diagnosis> taken(String port, InetSocketAddress address) {
        if (agentRuns || address.getPort() == 0) {
            return Optional.empty();
        }
        try (var socket = new Socket()) {
            socket.setReuseAddress(true);
            socket.bind(address);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(cannotListen(port, address.getPort(), e));
        }
    }

    private static Diagnosis cannotListen(String port, int number, IOException e) {
        return IN.fault(
                port + ": an agent cannot listen on port " + number + ": " + e.getMessage(),
                "choose another, or end what ss -ltnp 'sport = " + number
                        + "' shows; if that is the agent, give its --data");
    }

    List<Diagnosis> fromCoordinator(Server server, PortTargets bearings, MemberAddress place) {
        if (!bearings.caller().equals(place.advertised())) {
            return List.of(IN.unknown(
                    "the coordinator calls back only the address that it sees, " + bearings.caller()
                            + ", and an agent would give it " + place.advertised(),
                    "behind NAT, forward the cluster and bus ports unchanged, and give --advertise " + bearings.caller()
                            + "; behind a proxy or on a second network, name the coordinator in --server by its address "
                            + bearings.clusterHost()));
        }
        try (var cluster = new Port("cluster", place.bound(), place.clusterPort());
                var bus = new Port("bus", place.bound(), place.busPort())) {
            DialBack.Answer answer =
                    server.post(DialBack.ROUTE, new DialBack(cluster.number, bus.number), DialBack.Answer.class);
            InetAddress address = InetAddress.getByName(answer.address());
            return List.of(cluster.judge(answer.clusterPort(), address), bus.judge(answer.busPort(), address));
        } catch (TakenException e) {
            return List.of(e.check);
        } catch (IOException e) {
            return List.of(
                    IN.unknown("the coordinator did not call back: " + e.getMessage(), "see its log, and try again"));
        }
    }

    static String outcome(String caller, PortProbe knock, InetSocketAddress target) {
        String where = Addresses.bracketed(Addresses.text(target.getAddress())) + ":" + target.getPort();
        return caller
                + switch (knock) {
                    case OPEN -> " reaches ";
                    case REFUSED -> " is refused at ";
                    case SILENT -> " gets no answer from ";
                    case UNREACHABLE -> " has no route to ";
                }
                + where;
    }

    private static final class TakenException extends IOException {
        private static final long serialVersionUID = 1L;

        private final transient Diagnosis check;

        TakenException(Diagnosis check, IOException cause) {
            super(cause);
            this.check = check;
        }
    }

    /** One port, on which either the doctor or the running agent listens. */
    private final class Port implements AutoCloseable {
        private final String name;
        private final InetAddress bound;
        private final boolean fixed;
        private final @Nullable ServerSocket listener;
        private final int number;

        Port(String name, InetAddress bound, int asked) throws TakenException {
            this.name = name;
            this.bound = bound;
            this.fixed = asked != 0;
            try {
                listener = fixed && agentRuns ? null : new ServerSocket(asked, 0, bound);
            } catch (IOException e) {
                throw new TakenException(cannotListen(name, asked, e), e);
            }
            number = listener == null ? asked : listener.getLocalPort();
        }

        Diagnosis judge(PortProbe knock, InetAddress address) {
            String text = name + ": " + outcome("the coordinator", knock, new InetSocketAddress(address, number));
            if (knock == PortProbe.OPEN && listener == null) {
                return IN.ok(text + ", the running agent's");
            }
            if (knock == PortProbe.OPEN && listener != null) {
                return called(listener)
                        ? IN.ok(text + (fixed ? "" : ", a free port like the agent's"))
                        : IN.fault(
                                text + ", but something other than this host answers there",
                                "have the gateway forward that port, unchanged, to this host");
            }
            if (knock == PortProbe.REFUSED && listener == null && PortProbe.at(bound, number) != PortProbe.OPEN) {
                return IN.unknown(
                        text + ", where the running agent is not listening",
                        "see its log, and that it has the same --" + name + "-port; or stop it and run this again");
            }
            return IN.fault(
                    text,
                    (fixed ? "open that TCP port" : "fix the port with --" + name + "-port, and open it")
                            + " to the coordinator" + (name.equals("cluster") ? " and the other agents" : "")
                            + ", in this host's firewall and on the way");
        }

        private boolean called(ServerSocket socket) {
            try {
                socket.setSoTimeout((int) ARRIVAL.toMillis());
                socket.accept().close();
                return true;
            } catch (IOException e) {
                return false;
            }
        }

        @Override
        public void close() throws IOException {
            if (listener != null) {
                listener.close();
            }
        }
    }
}
