package dev.ttfleet.coordinator.store;

import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;

/** Connections for reading beside the deciding thread. They see what it has committed. Any thread may call. */
public final class Readers implements AutoCloseable {
    private static final int MOST_IDLE = 4;

    private final Path file;
    private final BlockingQueue<Database> idle = new ArrayBlockingQueue<>(MOST_IDLE);
    private volatile boolean closed;

    public Readers(Path file) {
        this.file = file;
    }

    public <T> T read(Function<Store, T> reading) {
        Database database = Objects.requireNonNullElseGet(idle.poll(), () -> Database.open(file));
        try {
            return reading.apply(new Store(database));
        } finally {
            if (!idle.offer(database)) {
                database.close();
            } else if (closed) {
                close();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        for (Database database = idle.poll(); database != null; database = idle.poll()) {
            database.close();
        }
    }
}
