package dev.ttfleet.coordinator.access;

import dev.ttfleet.common.cluster.Addresses;
import dev.ttfleet.common.http.ServerUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the coordinator listens, and with what certificate: the flags of the same names.
 *
 * @param clusterPort 0 for a free one
 * @param busPort 0 for a free one
 */
public record Listening(
        String host,
        @Nullable String advertise,
        int clusterPort,
        int busPort,
        @Nullable Path tlsCert,
        @Nullable Path tlsKey) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.:-]+");

    public boolean https() {
        return tlsCert != null || !ServerUrl.isLoopback(host);
    }

    /** The one local address that the cluster and the bus listen on. */
    public InetAddress bound() throws IOException {
        if (advertise != null && Addresses.isLocal(resolve("--advertise", advertise))) {
            return resolve("--advertise", advertise);
        }
        InetAddress address = resolve("--host", host);
        return address.isAnyLocalAddress() ? Addresses.local().get(0) : address;
    }

    /** The address that agents reach the cluster and the bus at. */
    public String advertised() throws IOException {
        return Addresses.text(advertise == null ? bound() : resolve("--advertise", advertise));
    }

    /** Every name that this machine knows itself by, for its certificate. */
    public List<String> names() throws IOException {
        var names = new LinkedHashSet<>(List.of(advertised(), host, "localhost", "127.0.0.1"));
        if (advertise != null) {
            names.add(advertise);
        }
        if (!ServerUrl.isLoopback(host)) {
            Addresses.local().forEach(address -> names.add(Addresses.text(address)));
            Path own = Path.of("/proc/sys/kernel/hostname");
            if (Files.isReadable(own)) {
                names.add(Files.readString(own).strip());
            }
        }
        names.removeAll(List.of("0.0.0.0", "::"));
        return names.stream()
                .filter(NAME.asMatchPredicate())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static InetAddress resolve(String flag, String name) throws IOException {
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw new IOException(flag + " " + name + ": no host has that name", e);
        }
    }
}
