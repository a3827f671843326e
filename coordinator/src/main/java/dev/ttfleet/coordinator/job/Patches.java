package dev.ttfleet.coordinator.job;

import dev.ttfleet.common.api.PatchView;
import java.util.List;
import java.util.Optional;

/** The fleet's cache of patches that mend builds. Any thread may call. */
public interface Patches {
    Patches NONE = new Patches() {
        @Override
        public List<PatchView> list() {
            return List.of();
        }

        @Override
        public Optional<PatchView> find(long id) {
            return Optional.empty();
        }
    };

    /** Newest first, without their diffs. */
    List<PatchView> list();

    Optional<PatchView> find(long id);

    /** Hears, for the metrics, whether it had a patch to try on a commit that does not build. */
    default void consulted(boolean hit) {}
}
