package dev.ttfleet.cli.shell;

import java.io.IOException;
import java.util.Optional;

/** What a service of {@code Type=notify} owes systemd, so that {@code systemctl start} returns only once it works. */
public final class Systemd {
    private Systemd() {}

    /** Does nothing outside such a service. It goes through systemd-notify, as Java has no Unix datagram sockets. */
    public static void tellReady(Shell shell) {
        Optional<String> socket = shell.environment().get("NOTIFY_SOCKET");
        if (socket.isEmpty()) {
            return;
        }
        var notify = new ProcessBuilder("systemd-notify", "--ready").inheritIO();
        notify.environment().put("NOTIFY_SOCKET", socket.get());
        try {
            notify.start().onExit().join();
        } catch (IOException e) {
            shell.terminal().note("ttfleet: NOTIFY_SOCKET is set, but systemd cannot be told: " + e.getMessage());
        }
    }
}
