package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.SourceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The folder of mirrors. */
final class Mirrors implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    private final Path root;
    private final Map<String, Mirror> byName = new ConcurrentHashMap<>();

    Mirrors(Path root) {
        this.root = root.toAbsolutePath();
    }

    Path root() {
        return root;
    }

    /** Those on disk, half-made ones too. */
    List<Mirror> all() throws IOException {
        return Folders.children(root).stream()
                .map(it -> String.valueOf(it.getFileName()).replaceFirst("\\.(git|new)$", ""))
                .filter(NAME.asMatchPredicate())
                .distinct()
                .map(name -> byName.computeIfAbsent(name, it -> new Mirror(root, it)))
                .toList();
    }

    /** It may not exist yet. */
    Mirror of(Remote remote) {
        return byName.computeIfAbsent(remote.mirrorName(), name -> new Mirror(root, name));
    }

    Optional<Mirror> find(String name) {
        if (!NAME.matcher(name).matches() || !new Mirror(root, name).exists()) {
            return Optional.empty();
        }
        return Optional.of(byName.computeIfAbsent(name, it -> new Mirror(root, it)));
    }

    Mirror of(Checkout checkout) {
        return find(checkout.mirror())
                .orElseThrow(() -> new SourceException(
                        "the coordinator has no mirror of " + checkout.repo() + "; submit the job again"));
    }

    @Override
    public void close() {
        byName.values().forEach(mirror -> mirror.objects().close());
    }
}
