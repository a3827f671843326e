package dev.ttfleet.coordinator.sweep.model;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep with {@code each: test} has besides.
 *
 * @param changes null to sweep every test
 * @param known the ids of findings that do not fail the job
 */
public record Suite(@Nullable Changes changes, List<String> known) {
    /** The paths that differ from a ref. One that is a folder, as a submodule is, stands for all in it. */
    public record Changes(String since, Set<String> paths) {
        public boolean touch(String file) {
            return Stream.iterate(file, it -> !it.isEmpty(), it -> it.substring(0, Math.max(0, it.lastIndexOf('/'))))
                    .anyMatch(paths::contains);
        }

        /** A node id starts at pytest's root, which may lie below the tree's. */
        public boolean touchTest(String id) {
            String file = "/" + id.split("::", 2)[0];
            return paths.stream().anyMatch(it -> ("/" + it).endsWith(file));
        }
    }
}
