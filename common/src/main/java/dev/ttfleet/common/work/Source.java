package dev.ttfleet.common.work;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Frozen source code: either a commit or a tree that is already on the hosts.
 *
 * @param beside checkouts next to the tree, by folder name
 * @param metalRoot where tt-metal is nested; null means the root, if that holds {@code tt_metal/}
 * @param dependencies what its build clones by itself, outermost first
 * @param lfsPointers whether Git LFS files stay pointers
 * @param original the commit that the checkout was made from, if only by laying files over it
 */
public record Source(
        @Nullable Checkout checkout,
        @Nullable HostPath hostPath,
        Map<String, Checkout> beside,
        @Nullable String metalRoot,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Dependency> dependencies,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean lfsPointers,
        @Nullable String original) {
    public Source {
        if ((checkout == null) == (hostPath == null)) {
            throw new IllegalArgumentException("a source is either a checkout or a path on the hosts");
        }
        beside = Collections.unmodifiableMap(new TreeMap<>(beside));
        dependencies = List.copyOf(dependencies);
    }

    public static Source of(Checkout checkout) {
        return new Source(checkout, null, Map.of(), null, List.of(), false, null);
    }

    /** The same source at another commit, without the dependencies, which are this commit's pins. */
    public Source at(Checkout other) {
        return at(other, List.of());
    }

    public Source at(Checkout other, List<Dependency> pinned) {
        return new Source(other, null, beside, metalRoot, pinned, lfsPointers, null);
    }

    /** The same source, at a commit that lays some files over its own. */
    public Source overlaid(Checkout made) {
        return new Source(
                made,
                null,
                beside,
                metalRoot,
                dependencies,
                lfsPointers,
                made.equals(checkout) ? null : Objects.requireNonNull(checkout).commit());
    }

    /** For a person to read. */
    public String describe() {
        return checkout != null
                ? checkout.repo() + " at " + checkout.commit()
                : Objects.requireNonNull(hostPath).path() + " on the hosts";
    }
}
