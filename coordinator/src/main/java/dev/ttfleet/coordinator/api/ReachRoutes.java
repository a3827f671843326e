package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.link.DialBack;
import dev.ttfleet.common.link.PortProbe;
import dev.ttfleet.common.link.PortTargets;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.api.http.BlockingRoutes;
import dev.ttfleet.coordinator.api.http.Reply;
import dev.ttfleet.coordinator.api.http.Request;
import dev.ttfleet.coordinator.api.http.Routes;
import java.io.IOException;
import java.net.InetAddress;
import java.util.function.Function;

/** Lets a host find out, without joining, whether it and the coordinator reach each other's ports. */
final class ReachRoutes {
    private static final int MAX_PORT = 65_535;

    private final Function<String, PortTargets> bearings;

    /** {@code bearings} answers for a caller's address. */
    ReachRoutes(Function<String, PortTargets> bearings) {
        this.bearings = bearings;
    }

    void addTo(Routes routes) {
        routes.get(
                "/agent/bearings",
                Role.AGENT,
                BlockingRoutes.brief(request -> Reply.json(200, bearings.apply(Addresses.text(request.peer())))));
        routes.post(
                "/agent/dial-back", Role.AGENT, BlockingRoutes.pooled("dial-back", 4, request -> dialBack(request)));
    }

    /** The address is the connection's own. Nothing that a caller sends can turn the coordinator on another host. */
    private static Reply dialBack(Request request) throws IOException {
        Value body = Yaml.read(request.body(), "dial-back").only("cluster_port", "bus_port");
        int clusterPort = body.required("cluster_port").integer(1, MAX_PORT);
        int busPort = body.required("bus_port").integer(1, MAX_PORT);
        InetAddress peer = request.peer();
        return Reply.json(
                200,
                new DialBack.Answer(
                        Addresses.text(peer), PortProbe.at(peer, clusterPort), PortProbe.at(peer, busPort)));
    }
}
