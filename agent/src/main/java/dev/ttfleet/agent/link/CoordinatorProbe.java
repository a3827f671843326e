package dev.ttfleet.agent.link;

import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.common.cluster.MemberAddress;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.link.PortTargets;
import java.io.IOException;

/** An agent's way to its coordinator, short of enrolling: the same token and the same choice of addresses. */
public final class CoordinatorProbe {
    private final AgentOptions options;

    public CoordinatorProbe(AgentOptions options) {
        this.options = options;
    }

    /** Reads the token file. Contacts nobody. */
    public Server server() throws IOException {
        return new CoordinatorClient(options, secret -> {}).readToken();
    }

    /** Where the agent would listen. */
    public MemberAddress place(PortTargets bearings) throws IOException {
        return Bus.place(options, bearings.clusterHost(), bearings.clusterPort());
    }
}
