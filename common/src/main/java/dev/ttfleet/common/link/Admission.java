package dev.ttfleet.common.link;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an agent needs to reach the bus. It is good until the coordinator stops.
 *
 * @param cluster the cluster's name, which is a secret: it is all that Hazelcast asks of a joining member
 * @param certificate for the agent's key, in PEM form
 * @param authority the certificate of the coordinator's CA, in PEM form
 * @param names the host names and addresses in the coordinator's certificate from that CA
 * @param pass proves, in each message, the token and the host that were enrolled
 * @param tokenLasts how much longer the token is valid; null if it never expires
 */
public record Admission(
        String cluster,
        String clusterHost,
        int clusterPort,
        String certificate,
        String authority,
        List<String> names,
        String pass,
        @Nullable Duration tokenLasts) {
    @Override
    public String toString() {
        return "Admission[" + clusterHost + ":" + clusterPort + "]";
    }
}
