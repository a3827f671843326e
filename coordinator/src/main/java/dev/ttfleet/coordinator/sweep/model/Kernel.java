package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Compiled;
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
        String actor, ActorRole role, String file, @Nullable String processor) {
    public Kernel(String actor, ActorRole role, String file) {
        this(actor, role, file, null);
    }

    /** Whether an image is this actor's. Kernels of one name lie in many folders, so its sources decide where they are known. */
    public boolean compiledTo(Compiled.Image image) {
        String stem = file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
        boolean own = role.compute()
                ? image.processor().equals(role.usualProcessor())
                : processor == null || image.processor().equals(processor);
        return own
                && image.kernel().equals(stem)
                && (image.sources().isEmpty() || image.sources().containsKey(file));
    }
}
