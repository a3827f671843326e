package dev.ttfleet.common.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressesTest {
    private static Addresses.Candidate on(int index, String address, boolean up) throws IOException {
        return new Addresses.Candidate(InetAddress.getByName(address), up, index);
    }

    @Test
    void anInterfaceWhoseLinkIsDownStillComesBeforeLoopback() throws IOException {
        var candidates = List.of(
                on(1, "127.0.0.1", true),
                on(2, "192.0.2.2", false),
                on(3, "fe80::1", true),
                on(3, "2001:db8::1", true),
                on(9, "192.0.2.9", true),
                on(3, "192.0.2.3", true));
        assertThat(Addresses.ranked(candidates))
                .map(Addresses::text)
                .containsExactly("192.0.2.3", "192.0.2.9", "2001:db8:0:0:0:0:0:1", "192.0.2.2", "127.0.0.1");
    }
}
