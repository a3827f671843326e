package dev.ttfleet.coordinator.store;

import dev.ttfleet.common.api.PatchView;
import dev.ttfleet.coordinator.job.Patches;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The patch table for threads other than the deciding one, on a connection of its own. */
public final class PatchCache implements Patches, AutoCloseable {
    private final Database database;
    private final PatchTable table;
    private final Consumer<Boolean> lookups;

    /** {@code lookups} hears of each hit and miss. */
    public PatchCache(Database database, Consumer<Boolean> lookups) {
        this.lookups = lookups;
        this.database = database;
        this.table = new Store(database).patches();
    }

    @Override
    public synchronized List<PatchView> list() {
        return table.list();
    }

    @Override
    public synchronized Optional<PatchView> find(long id) {
        return table.find(id);
    }

    @Override
    public void consulted(boolean hit) {
        lookups.accept(hit);
    }

    public synchronized PatchView addByHand(
            String user, Instant now, @Nullable String signature, @Nullable String commit, String diff) {
        long[] id = {0};
        database.transaction(
                () -> id[0] = table.add(PatchView.Origin.HAND, user, now, signature, commit, List.of(), diff));
        return table.find(id[0]).orElseThrow();
    }

    /** Returns what was dropped. */
    public synchronized Optional<PatchView> drop(long id) {
        Optional<PatchView> patch = table.find(id);
        database.transaction(() -> table.drop(id));
        return patch;
    }

    @Override
    public synchronized void close() {
        database.close();
    }
}
