package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.Reservation;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.schedule.Fleet;
import dev.ttfleet.coordinator.schedule.Host;
import dev.ttfleet.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Boards that people have set aside for hands-on work. */
public final class Reservations {
    private static final Logger LOG = LoggerFactory.getLogger(Reservations.class);

    private final Store store;
    private final Fleet fleet;
    private final Operators operators;
    private final Random random;
    private final Runnable changed;

    /** By board, on the steady clock. */
    private final Map<String, Instant> deadlines = new HashMap<>();

    Reservations(Store store, Fleet fleet, Operators operators, Random random, Runnable changed) {
        this.store = store;
        this.fleet = fleet;
        this.operators = operators;
        this.random = random;
        this.changed = changed;
    }

    void load(Instant now) {
        for (Reservation stored : store.fleet().reservations()) {
            fleet.reservations().put(stored.board(), stored);
            deadlines.put(stored.board(), now.plus(Duration.between(fleet.onWall(now), stored.until())));
        }
    }

    /** Sets a board aside, or gives the user's own reservation a new end. */
    public BoardView reserve(String board, String user, Duration length, Instant now) {
        BoardView view = operators.card(board, "reserved");
        Reservation before = fleet.reservations().get(view.id());
        if (before != null && !before.user().equals(user)) {
            throw takenBy(before, "choose another, or ask them to release it");
        }
        if (before == null
                && (view.state() == BoardView.State.OFFLINE || view.state() == BoardView.State.QUARANTINED)) {
            throw new ConflictException("board " + view.id() + " cannot be reserved: it is " + Json.word(view.state())
                    + " (" + view.reason() + ")");
        }
        var reservation = new Reservation(
                before == null ? Long.toHexString(random.nextLong()) : before.id(),
                view.id(),
                user,
                fleet.onWall(now).plus(length));
        deadlines.put(view.id(), now.plus(length));
        fleet.reservations().put(view.id(), reservation);
        store.fleet().save(reservation);
        tellHosts();
        return operators.board(board);
    }

    /**
     * Safe to repeat.
     *
     * @param user whose it must be; null for anybody's
     */
    public BoardView release(String board, @Nullable String user) {
        Reservation reservation =
                fleet.reservations().get(operators.board(board).id());
        if (reservation != null) {
            if (user != null && !reservation.user().equals(user)) {
                throw takenBy(reservation, "only they or an admin can release it");
            }
            end(reservation);
        }
        return operators.board(board);
    }

    void expire(Instant now) {
        for (Reservation reservation : List.copyOf(fleet.reservations().values())) {
            if (!now.isBefore(deadlines.getOrDefault(reservation.board(), now))) {
                LOG.info("The reservation of board {} by {} has run out", reservation.board(), reservation.user());
                end(reservation);
            }
        }
    }

    private void end(Reservation reservation) {
        fleet.reservations().remove(reservation.board());
        deadlines.remove(reservation.board());
        store.fleet().removeReservation(reservation.board());
        tellHosts();
    }

    private void tellHosts() {
        fleet.hosts().forEach(Host::changed);
        changed.run();
    }

    private static ConflictException takenBy(Reservation reservation, String advice) {
        return new ConflictException("board " + reservation.board() + " is reserved by " + reservation.user()
                + " until " + reservation.until().truncatedTo(ChronoUnit.SECONDS) + "; " + advice);
    }
}
