package dev.ttfleet.agent.workspace;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.disk.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Evicts build folders, with their views and caches, until the host is within its limits or all that is left is wanted. */
final class BuildEviction {
    private static final Logger LOG = LoggerFactory.getLogger(BuildEviction.class);

    private final File root;
    private final Path mirrors;
    private final AgentConfig.Disk limits;
    private final BuildFolders folders;
    private final Trash trash;

    BuildEviction(Path root, Path mirrors, AgentConfig.Disk limits, BuildFolders folders, Trash trash) {
        this.root = root.toFile();
        this.mirrors = mirrors;
        this.limits = limits;
        this.folders = folders;
        this.trash = trash;
    }

    Optional<String> fullDisk() {
        long free = root.getUsableSpace();
        return free >= limits.minFree()
                ? Optional.empty()
                : Optional.of(
                        "the disk of " + root + " is full: less than " + (limits.minFree() >> 20) + " MiB is free");
    }

    /** {@code noFetch} is held for writing while mirrors are removed. */
    void tidy(Lock noFetch) {
        try {
            trash.empty();
            var sizes = new HashMap<BuildFolder, Long>();
            if (limits.budget() != Long.MAX_VALUE) {
                for (BuildFolder folder : folders.all()) {
                    sizes.put(folder, sizeOf(folder));
                }
            }
            while (fullDisk().isPresent()
                    || folders.all().size() > limits.maxBuildFolders()
                    || sizes.values().stream().mapToLong(Long::longValue).sum() > limits.budget()) {
                Optional<BuildFolder> evicted = folders.evictOldest();
                if (evicted.isEmpty()) {
                    break;
                }
                LOG.info("Evicted the build folder {}", evicted.get().path);
                sizes.remove(evicted.get());
                trash.empty();
            }
            if (fullDisk().isPresent() && noFetch.tryLock()) {
                try {
                    // Checkouts borrow their objects from the mirrors, so those go last.
                    if (folders.all().isEmpty()) {
                        trash.put(mirrors);
                    }
                } finally {
                    noFetch.unlock();
                }
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot tidy {}: {}", root, e.toString());
        }
    }

    private static long sizeOf(BuildFolder folder) throws IOException {
        return Folders.size(folder.top())
                + Folders.size(folder.cachesFolder())
                + Folders.size(folder.viewsFolder(), BuildEviction::isNoHardLink);
    }

    private static boolean isNoHardLink(Path file) {
        try {
            return (int) Files.getAttribute(file, "unix:nlink", LinkOption.NOFOLLOW_LINKS) == 1;
        } catch (IOException vanished) {
            return false;
        }
    }
}
