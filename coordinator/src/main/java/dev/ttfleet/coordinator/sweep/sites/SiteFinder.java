package dev.ttfleet.coordinator.sweep.sites;

import dev.ttfleet.common.yaml.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Scans kernels for sites. The same files and options always give the same answer. */
public final class SiteFinder {
    private SiteFinder() {}

    /**
     * Scans all of a job's actors, reading each file once.
     *
     * @param files a file's content by its normalised path from the tree's root; empty if there is no such file
     * @return one entry for each kernel, in the same order
     * @throws BadInputException if a kernel is absent or has no entry for its role, if an added line holds no statement
     *     that its actor reaches, or if a {@code keep} pattern matches no site
     */
    public static List<ActorSites> scan(
            List<Kernel> kernels, SiteOptions options, Function<String, Optional<byte[]>> files) {
        if (kernels.isEmpty()) {
            return List.of();
        }
        throw new BadInputException("hooks: auto is not available yet; use hooks: manual");
    }
}
