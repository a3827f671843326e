package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.job.Sources;
import java.util.List;
import java.util.Optional;

/** The files of a tree, by their normalised paths from its root. */
public interface SourceFiles {
    /** Empty if there is no such file. */
    Optional<byte[]> read(String path);

    /** In the same order. */
    default List<Optional<byte[]>> readAll(List<String> paths) {
        return paths.stream().map(this::read).toList();
    }

    static SourceFiles of(Sources sources, Source source) {
        return new SourceFiles() {
            @Override
            public Optional<byte[]> read(String path) {
                return sources.read(source, path);
            }

            @Override
            public List<Optional<byte[]>> readAll(List<String> paths) {
                return sources.readAll(source, paths);
            }
        };
    }
}
