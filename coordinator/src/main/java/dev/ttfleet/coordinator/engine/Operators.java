package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.link.BoardOrder;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import dev.ttfleet.coordinator.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** What operators ask of boards: drains, and orders to reset. */
public final class Operators {
    private final Store store;
    private final Fleet fleet;
    private final Random random;
    private final Runnable changed;
    private final List<BoardOrder> orders = new ArrayList<>();

    Operators(Store store, Fleet fleet, Random random, Runnable changed) {
        this.store = store;
        this.fleet = fleet;
        this.random = random;
        this.changed = changed;
    }

    void load() {
        store.fleet().drained().forEach(board -> fleet.setDrained(board, true));
        orders.addAll(store.fleet().orders());
    }

    public List<BoardView> boards() {
        return fleet.boards();
    }

    public List<HostView> hosts() {
        return fleet.hostViews();
    }

    public BoardView drain(String board, boolean drained) {
        String id = board(board).id();
        fleet.setDrained(id, drained);
        store.fleet().setDrained(id, drained);
        changed.run();
        return board(id);
    }

    public BoardView reset(String board) {
        BoardView view = card(board, "reset");
        Host host = fleet.host(view.host());
        if (host.presence() != Host.Presence.ONLINE) {
            // An order that waited for days would reset the board at a moment that nobody chose.
            throw new ConflictException(
                    "board " + view.id() + " cannot be reset now: the agent on " + view.host() + " is not connected");
        }
        if (orders.stream().noneMatch(order -> order.board().equals(view.id()))) {
            var order = new BoardOrder(Long.toHexString(random.nextLong()), view.id());
            orders.add(order);
            store.fleet().addOrder(order);
            host.changed();
        }
        return view;
    }

    List<BoardOrder> ordersFor(Host host) {
        if (orders.isEmpty()) {
            return List.of();
        }
        Set<String> own = boards().stream()
                .filter(board -> board.host().equals(host.name()))
                .map(BoardView::id)
                .collect(Collectors.toSet());
        return orders.stream().filter(order -> own.contains(order.board())).toList();
    }

    void taken(List<String> ids) {
        for (String id : ids) {
            if (orders.removeIf(order -> order.id().equals(id))) {
                store.fleet().removeOrder(id);
            }
        }
    }

    BoardView board(String id) {
        return boards().stream()
                .filter(board -> board.id().equalsIgnoreCase(id))
                .findFirst()
                .orElseThrow(() -> new NotFoundException("there is no board " + id + "; ttfleet boards lists them"));
    }

    /** A board that an action is for, which must be a card. */
    BoardView card(String id, String action) {
        BoardView view = board(id);
        if (Board.Kind.of(view.id()) != Board.Kind.CARD) {
            throw new ConflictException("board " + view.id() + " cannot be " + action
                    + ": it is ttsim, which starts afresh in each test's process");
        }
        return view;
    }
}
