package dev.ttfleet.coordinator.store;

import dev.ttfleet.coordinator.job.JobId;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The coordinator's tables. Writes gather in one transaction until {@link #commit}. For one thread at a time. */
public final class Store {
    private final Database database;
    private final JobTable jobs;

    private final AttemptTable attempts;
    private final FleetTable fleet;

    public Store(Database database) {
        this.database = database;
        this.jobs = new JobTable(this);

        this.attempts = new AttemptTable(this);
        this.fleet = new FleetTable(this);
    }

    public JobTable jobs() {
        return jobs;
    }

    public CarryoverTable carryover() {
        return new CarryoverTable(this);
    }

    public PatchTable patches() {
        return new PatchTable(this);
    }

    public NoticeTable notices() {
        return new NoticeTable(this);
    }

    public Journal journal(JobId job) {
        return new Journal(this, job);
    }

    public AttemptTable attempts() {
        return attempts;
    }

    public FleetTable fleet() {
        return fleet;
    }

    public void commit() {
        database.commit();
    }

    public void rollback() {
        database.rollback();
    }

    Database read() {
        return database;
    }

    int write(String sql, @Nullable Object... arguments) {
        database.begin();
        return database.update(sql, arguments);
    }

    static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** Reads what the deciding thread has committed, on a connection of its own. Any thread may call. */
    public static <T> T reading(DataLayout data, Function<Store, T> reader) {
        try (Database database = Database.open(data.database())) {
            return reader.apply(new Store(database));
        }
    }
}
