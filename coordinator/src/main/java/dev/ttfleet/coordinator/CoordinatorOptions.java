package dev.ttfleet.coordinator;

import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.slurm.SlurmSetting;
import dev.ttfleet.coordinator.store.Retention;
import dev.ttfleet.coordinator.webhook.Webhook;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How to start a coordinator. A port of 0 means any free one.
 *
 * @param host the address to listen on; anything but loopback is served over HTTPS
 * @param advertise the name or address at which agents reach this machine, where that is not {@code host}
 * @param tlsCert a PEM chain for HTTPS, in place of a certificate from the coordinator's own CA
 * @param keepJobs how long ended jobs are kept; null for the default
 * @param logBytes the disk budget for logs; null for the default
 */
public record CoordinatorOptions(
        Path data,
        String host,
        int port,
        int clusterPort,
        int busPort,
        @Nullable String advertise,
        @Nullable Path tlsCert,
        @Nullable Path tlsKey,
        @Nullable Duration keepJobs,
        @Nullable Long logBytes,
        @Nullable Webhook webhook,
        @Nullable SlurmSetting slurm) {
    public CoordinatorOptions {
        data = data.toAbsolutePath().normalize();
        if ((tlsCert == null) != (tlsKey == null)) {
            throw new BadInputException("--tls-cert and --tls-key go together; give both or neither");
        }
        checkPort("--port", port);
        checkPort("--cluster-port", clusterPort);
        checkPort("--bus-port", busPort);
        int[] fixed =
                IntStream.of(port, clusterPort, busPort).filter(it -> it != 0).toArray();
        if (IntStream.of(fixed).distinct().count() < fixed.length) {
            throw new BadInputException("--port, --cluster-port and --bus-port must be three different ports");
        }
    }

    /** On 127.0.0.1 and free ports, for a coordinator inside another command. */
    public static CoordinatorOptions local(Path data) {
        return new CoordinatorOptions(data, "127.0.0.1", 0, 0, 0, null, null, null, null, null, null, null);
    }

    Listening listening() {
        return new Listening(host, advertise, clusterPort, busPort, tlsCert, tlsKey);
    }

    Retention retention() {
        return new Retention(
                keepJobs == null ? Retention.DEFAULT.keepJobs() : keepJobs,
                logBytes == null ? Retention.DEFAULT.logBytes() : logBytes);
    }

    private static void checkPort(String flag, int port) {
        if (port < 0 || port > 65_535) {
            throw new BadInputException(flag + " must be from 0 to 65535, not " + port);
        }
    }
}
