package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.Reservation;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hosts that have joined, and what operators asked of their boards. */
public final class FleetTable {
    private static final Logger LOG = LoggerFactory.getLogger(FleetTable.class);

    private final Store store;

    FleetTable(Store store) {
        this.store = store;
    }

    /**
     * A host as it last reported.
     *
     * @param present false once it has been silent for long, so that a restart does not make jobs wait for it again
     * @param heard when it was last heard, if it has fallen silent
     */
    public record Known(
            String name,
            String agent,
            long incarnation,
            boolean present,
            HostStatus status,
            @Nullable Instant heard) {}

    public void save(Known host) {
        store.write(
                "INSERT OR REPLACE INTO hosts (name, agent, incarnation, present, status, heard) VALUES (?, ?, ?, ?, ?, ?)",
                host.name(),
                host.agent(),
                host.incarnation(),
                host.present(),
                Json.text(host.status()),
                host.heard() == null ? null : host.heard().toString());
    }

    public void removeHost(String name) {
        store.write("DELETE FROM hosts WHERE name = ?", name);
    }

    /** What one agent has counted for a board. */
    public record Counted(String board, String agent, BoardReading.Wear wear) {}

    public void save(Counted counted) {
        BoardReading.Wear wear = counted.wear();
        store.write(
                "INSERT OR REPLACE INTO board_wear VALUES (?, ?, ?, ?, ?)",
                counted.board(),
                counted.agent(),
                wear.hangs(),
                wear.resets(),
                wear.failedResets());
    }

    public List<Counted> wear() {
        return store.read()
                .query(
                        "SELECT board, agent, hangs, resets, failed_resets FROM board_wear",
                        row -> new Counted(
                                row.getString(1),
                                row.getString(2),
                                new BoardReading.Wear(row.getLong(3), row.getLong(4), row.getLong(5))));
    }

    public List<Known> hosts() {
        List<Known> hosts = new ArrayList<>();
        store.read().scan("SELECT name, agent, incarnation, present, status, heard FROM hosts ORDER BY name", row -> {
            try {
                hosts.add(new Known(
                        row.getString(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getBoolean(4),
                        Json.read(row.getString(5), HostStatus.class),
                        Optional.ofNullable(row.getString(6))
                                .map(Instant::parse)
                                .orElse(null)));
            } catch (UncheckedIOException e) {
                LOG.warn(
                        "The stored status of host {} is damaged; it is unknown until its agent reports",
                        row.getString(1));
            }
        });
        return hosts;
    }

    public void setDrained(String board, boolean drained) {
        store.write(
                drained
                        ? "INSERT OR IGNORE INTO drained_boards (board) VALUES (?)"
                        : "DELETE FROM drained_boards WHERE board = ?",
                board);
    }

    public List<String> drained() {
        return store.read().query("SELECT board FROM drained_boards", row -> row.getString(1));
    }

    public void save(Reservation reservation) {
        store.write(
                "INSERT OR REPLACE INTO reservations (id, board, user, until) VALUES (?, ?, ?, ?)",
                reservation.id(),
                reservation.board(),
                reservation.user(),
                reservation.until().toString());
    }

    public void removeReservation(String board) {
        store.write("DELETE FROM reservations WHERE board = ?", board);
    }

    public List<Reservation> reservations() {
        return store.read()
                .query(
                        "SELECT id, board, user, until FROM reservations",
                        row -> new Reservation(
                                row.getString(1), row.getString(2), row.getString(3), Instant.parse(row.getString(4))));
    }

    public void addOrder(BoardOrder order) {
        store.write("INSERT INTO board_orders (id, board) VALUES (?, ?)", order.id(), order.board());
    }

    public void removeOrder(String id) {
        store.write("DELETE FROM board_orders WHERE id = ?", id);
    }

    public List<BoardOrder> orders() {
        return store.read()
                .query(
                        "SELECT id, board FROM board_orders ORDER BY rowid",
                        row -> new BoardOrder(row.getString(1), row.getString(2)));
    }
}
