package dev.ttfleet.coordinator.schedule;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus;
import dev.ttfleet.common.link.HostStatus;
import dev.ttfleet.common.link.Reservation;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Unit;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every host that has joined, and which boards are drained or reserved. */
public final class Fleet {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);

    /** Where two agents have reported one board, the one that could use it last has it. */
    private static final Comparator<Slot> CLAIM = Comparator.comparing(Slot::takesWork)
            .thenComparing(Slot::lastUsable)
            .thenComparing(slot -> slot.host().lastHeard());

    private final Map<String, Host> hosts = new TreeMap<>();
    private final Set<String> clashes = new HashSet<>();
    private final Set<String> drained = new HashSet<>();
    private final Map<String, Reservation> reservations = new TreeMap<>();

    /** By board, and then by the agent that counted it. */
    private final Table<String, String, BoardReading.Wear> wear = HashBasedTable.create();

    private final UnaryOperator<Instant> onWall;

    public Fleet(UnaryOperator<Instant> onWall) {
        this.onWall = onWall;
    }

    /** A time of the steady clock as the wall clock has it. */
    public Instant onWall(Instant steady) {
        return onWall.apply(steady);
    }

    /** Makes it if it is new. */
    public Host host(String name) {
        return hosts.computeIfAbsent(name, Host::new);
    }

    public Collection<Host> hosts() {
        return hosts.values();
    }

    public void remove(Host host) {
        hosts.remove(host.name());
    }

    /** Takes what an agent has counted for a board, and says whether that is news. */
    public boolean count(String board, String agent, BoardReading.Wear counted) {
        return !counted.equals(BoardReading.Wear.NONE) && !counted.equals(wear.put(board, agent, counted));
    }

    /** What a board has been through, under whichever hosts and agents. */
    public BoardReading.Wear wearOf(String board) {
        return wear.row(board).values().stream().reduce(BoardReading.Wear.NONE, BoardReading.Wear::plus);
    }

    public int boardCount() {
        return hosts.values().stream()
                .mapToInt(host -> host.status().boards().size())
                .sum();
    }

    public void setDrained(String board, boolean isDrained) {
        if (isDrained) {
            drained.add(board);
        } else {
            drained.remove(board);
        }
    }

    /** By board id. */
    public Map<String, Reservation> reservations() {
        return reservations;
    }

    /** Whether people keep it from taking work. */
    boolean isSetAside(Slot slot) {
        return isDrained(slot) || reservations.containsKey(slot.id());
    }

    boolean isDrained(Slot slot) {
        return drained.contains(slot.id());
    }

    /** One for each board and CPU seat, by host. */
    List<Slot> slots() {
        Map<String, Slot> byBoard = new LinkedHashMap<>();
        for (Host host : hosts.values()) {
            for (Slot slot : host.hasLeft() ? List.<Slot>of() : host.slots()) {
                byBoard.merge(slot.id(), slot, this::owner);
            }
        }
        return new ArrayList<>(byBoard.values());
    }

    private Slot owner(Slot one, Slot other) {
        if (one.takesWork() && other.takesWork() && clashes.add(one.id())) {
            LOG.warn(
                    "Hosts {} and {} both offer a board {}; only one of them is used",
                    one.host().name(),
                    other.host().name(),
                    one.id());
        }
        return CLAIM.compare(one, other) >= 0 ? one : other;
    }

    public List<BoardView> boards() {
        return slots().stream()
                .filter(slot -> slot.board().kind() != Board.Kind.CPU)
                .map(this::view)
                .toList();
    }

    BoardView view(Slot slot) {
        Board board = slot.board();
        Host host = slot.host();
        Optional<Attempt> current = host.holdsLease() ? slot.current() : Optional.empty();
        String job = current.map(attempt -> attempt.id().job().text()).orElse(null);
        Reservation reservation = reservations.get(slot.id());
        Optional<BoardReading> reading = host.reading(slot.id());
        Optional<BoardReading> fresh = reading.filter(it -> host.presence() == Host.Presence.ONLINE);
        BoardReading.Wear history = wearOf(slot.id());
        BoardStatus.Health health = slot.status().health();
        String reason = slot.status().reason();
        BoardView.State state;
        if (health == BoardStatus.Health.QUARANTINED) {
            state = BoardView.State.QUARANTINED;
        } else if (host.presence() != Host.Presence.ONLINE) {
            state = BoardView.State.OFFLINE;
            reason = silence(host);
        } else if (health == BoardStatus.Health.RECOVERING || health == BoardStatus.Health.BLOCKED) {
            state = BoardView.State.RESETTING;
        } else if (job != null || health == BoardStatus.Health.OCCUPIED) {
            state = BoardView.State.BUSY;
        } else if (reservation != null || health == BoardStatus.Health.RESERVED) {
            state = BoardView.State.RESERVED;
            reason = reservation == null
                    ? "its reservation is ending"
                    : "reserved by " + reservation.user() + " until "
                            + reservation.until().truncatedTo(ChronoUnit.SECONDS);
        } else if (isDrained(slot) || !host.takesWork()) {
            state = BoardView.State.DRAINED;
            reason = isDrained(slot) ? "drained by an operator" : host.status().unavailable();
        } else {
            state = BoardView.State.IDLE;
        }
        return new BoardView(
                board.id(),
                board.serial(),
                host.name(),
                board.type(),
                board.arch(),
                state,
                reason,
                board.firmware(),
                board.simulated(),
                job,
                current.map(Attempt::unit).map(Unit::key).orElse(null),
                fresh.map(BoardReading::temperature).orElse(null),
                fresh.map(BoardReading::clockMhz).orElse(null),
                history.hangs(),
                history.resets(),
                history.failedResets(),
                reservation == null ? null : reservation.user(),
                reservation == null ? null : reservation.until(),
                reservation != null
                        && reservation
                                .id()
                                .equals(reading.map(BoardReading::lentUnder).orElse(null)),
                isDrained(slot),
                reading.map(BoardReading::pci).orElse(List.of()),
                reading.map(BoardReading::nodes).orElse(List.of()));
    }

    private static String silence(Host host) {
        Instant since = host.silentSince();
        return since == null
                ? "its agent is not connected"
                : "no word from its agent since " + since.truncatedTo(ChronoUnit.SECONDS);
    }

    /** All but the guests that have left. */
    public List<HostView> hostViews() {
        return hosts.values().stream()
                .filter(host -> !host.hasLeft())
                .map(host -> {
                    boolean connected = host.presence() == Host.Presence.ONLINE;
                    HostStatus status = host.status();
                    return new HostView(
                            host.name(),
                            connected,
                            connected ? status.unavailable() : silence(host),
                            status.guest(),
                            Optional.ofNullable(host.leavesAt())
                                    .map(onWall)
                                    .map(it -> it.truncatedTo(ChronoUnit.SECONDS))
                                    .orElse(null),
                            status.boards().size(),
                            status.cpus(),
                            (int) host.attempts().stream()
                                    .filter(Attempt::occupies)
                                    .count(),
                            status.whyNoBoard());
                })
                .toList();
    }
}
