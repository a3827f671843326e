package dev.ttfleet.coordinator.source;

import dev.ttfleet.coordinator.job.SourceException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads the trees that only the hosts have. */
@FunctionalInterface
public interface HostFiles {
    /** For where there is no fleet to ask. */
    HostFiles NONE = (root, path) -> CompletableFuture.failedFuture(
            new SourceException(root + " is on the hosts, so only a running coordinator can read it"));

    /** Empty where the tree has no such file. Fails with {@link SourceException}. */
    CompletableFuture<Optional<byte[]>> read(String root, String path);
}
