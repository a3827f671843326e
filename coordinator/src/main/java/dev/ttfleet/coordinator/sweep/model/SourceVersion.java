package dev.ttfleet.coordinator.sweep.model;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Tree;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version of the source under test.
 *
 * @param ref as the user spelled it; null unless the sweep compares refs
 */
public record SourceVersion(
        @Nullable String ref,
        Tree tree,
        @JsonAlias({"manual", "auto"}) Instrumentation hooks) {
    /** What the ids of its points and baselines start with. */
    public String prefix() {
        return ref == null ? "" : NamedDelay.safe(ref) + "@";
    }

    /** Such as "/srv/git/tt-metal at 04771b1a...". */
    public String origin() {
        Checkout checkout = tree.source().checkout();
        return checkout == null
                ? Objects.requireNonNull(tree.source().hostPath()).path() + " on the hosts"
                : checkout.repo() + " at " + checkout.commit();
    }

    /** Its series of a name, whichever escalation it belongs to. */
    public Optional<Series> series(String name, List<Integer> counts) {
        if (!name.startsWith(prefix())) {
            return Optional.empty();
        }
        if (name.endsWith(Series.LIVE) && hooks instanceof AutoHooks) {
            Optional<Series> plain = series(name.substring(0, name.length() - Series.LIVE.length()), counts);
            if (plain.isPresent()) {
                return plain.map(it -> it.as(Delays.LIVE));
            }
        }
        String[] delays = name.substring(prefix().length()).split("\\+", 2);
        Optional<NamedDelay> second =
                PointId.parse(delays[0]).flatMap(id -> delay(id.series()).map(it -> it.times(id.count())));
        return delay(delays[delays.length - 1])
                .map(it -> Series.of(this, it, delays.length == 1 ? null : second.orElse(null), null, counts))
                .filter(it -> it.name().equals(name));
    }

    private Optional<NamedDelay> delay(String name) {
        return hooks.delays().stream().flatMap(it -> it.readings(name)).findFirst();
    }
}
