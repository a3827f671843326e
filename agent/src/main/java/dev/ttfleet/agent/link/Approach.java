package dev.ttfleet.agent.link;

import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.common.cluster.Place;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.link.Bearings;
import java.io.IOException;

/** An agent's way to its coordinator, short of enrolling: the same token and the same choice of addresses. */
public final class Approach {
    private final AgentOptions options;

    public Approach(AgentOptions options) {
        this.options = options;
    }

    /** Reads the token file. Contacts nobody. */
    public Server server() throws IOException {
        return new Door(options, secret -> {}).readToken();
    }

    /** Where the agent would listen. */
    public Place place(Bearings bearings) throws IOException {
        return Bus.place(options, bearings.clusterHost(), bearings.clusterPort());
    }
}
