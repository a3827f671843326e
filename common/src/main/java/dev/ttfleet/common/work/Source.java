package dev.ttfleet.common.work;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Frozen source code: either a commit or a tree that is already on the hosts.
 *
 * @param beside checkouts next to the tree, by folder name
 * @param metalRoot where tt-metal is nested; null means the root, if that holds {@code tt_metal/}
 */
public record Source(
        @Nullable Checkout checkout,
        @Nullable HostPath hostPath,
        Map<String, Checkout> beside,
        @Nullable String metalRoot) {
    public Source {
        if ((checkout == null) == (hostPath == null)) {
            throw new IllegalArgumentException("a source is either a checkout or a path on the hosts");
        }
        beside = Collections.unmodifiableMap(new TreeMap<>(beside));
    }

    public static Source of(Checkout checkout) {
        return new Source(checkout, null, Map.of(), null);
    }

    /** The same source at another commit. */
    public Source at(Checkout other) {
        return new Source(other, null, beside, metalRoot);
    }

    /** For a person to read. */
    public String describe() {
        return checkout != null
                ? checkout.repo() + " at " + checkout.commit()
                : Objects.requireNonNull(hostPath).path() + " on the hosts";
    }
}
