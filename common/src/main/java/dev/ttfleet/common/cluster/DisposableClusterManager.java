package dev.ttfleet.common.cluster;

import com.hazelcast.core.HazelcastInstance;
import io.vertx.core.Completable;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.lang.reflect.Field;
import java.util.concurrent.ExecutorService;

/**
 * Vert.x's cluster manager for a member that is terminated under it. The stock one asks the member to drop listeners
 * before it stops its own threads, so it fails half way and leaks two threads, and the member with them, each time.
 */
final class DisposableClusterManager extends HazelcastClusterManager {
    DisposableClusterManager(HazelcastInstance member) {
        super(member);
    }

    @Override
    public void leave(Completable<Void> done) {
        stop("eventExecutor");
        stop("lockReleaseExec");
        stop("subsMapHelper", "throttling", "executorService");
        done.succeed();
    }

    /** Stops the executor at the end of a path of private fields; the library offers no other way to it. */
    private void stop(String... fields) {
        Object owner = this;
        try {
            for (int i = 0; i < fields.length && owner != null; i++) {
                Field field = (i == 0 ? HazelcastClusterManager.class : owner.getClass()).getDeclaredField(fields[i]);
                field.setAccessible(true);
                owner = field.get(owner);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this release of vertx-hazelcast keeps its threads elsewhere", e);
        }
        if (owner instanceof ExecutorService executor) {
            executor.shutdownNow();
        }
    }
}
