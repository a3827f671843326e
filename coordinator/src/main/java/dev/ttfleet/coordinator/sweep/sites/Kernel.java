package dev.ttfleet.coordinator.sweep.sites;

import org.jspecify.annotations.Nullable;

/**
 * An actor to scan.
 *
 * @param actor the actor's name in the job
 * @param file the kernel's source, relative to the tree's root
 * @param processor {@code brisc} or {@code ncrisc}, to confine a data-movement actor's hooks to it; null if not known.
 *     Where one file is both a reader and a writer, null means the role's usual processor
 */
public record Kernel(
        String actor, Role role, String file, @Nullable String processor) {
    public Kernel(String actor, Role role, String file) {
        this(actor, role, file, null);
    }
}
