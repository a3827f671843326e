package dev.ttfleet.common.work;

import dev.ttfleet.common.json.Json;
import java.time.Duration;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** A source and how to build it. A host prepares each tree once, without holding a board. */
public record Tree(
        Source source, @Nullable Build build, @Nullable Repair repair) {
    public Tree(Source source, @Nullable Build build) {
        this(source, build, null);
    }

    /** Equal for two trees exactly when one's build folder can serve the other. Hashes on every call. */
    public String key() {
        // The time limit changes nothing in what a build leaves behind.
        Build timeless = build == null
                ? null
                : new Build(build.command(), build.fetch(), Duration.ZERO, build.env(), build.incremental());
        return DigestUtils.sha256Hex(Json.bytes(new Tree(source, timeless, repair)))
                .substring(0, 24);
    }

    /** Whether what another commit's build left may be part of it. */
    public boolean mayBeWarm() {
        return build != null && build.incremental();
    }

    public Tree withIncremental(boolean incremental) {
        return build == null
                ? this
                : new Tree(
                        source,
                        new Build(build.command(), build.fetch(), build.timeout(), build.env(), incremental),
                        repair);
    }
}
