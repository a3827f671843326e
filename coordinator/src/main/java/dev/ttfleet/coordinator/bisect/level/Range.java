package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.List;
import java.util.Set;

/**
 * The commits between a good end and a bad one, frozen.
 *
 * @param bases where the range starts from, if that is not the good end
 * @param commits parents before children, so the bad end is last
 * @param skip the commits never to test
 */
public record Range(
        Checkout bad, Commit good, List<Commit> bases, List<Commit> commits, boolean firstParent, List<String> skip) {

    /** Reads the range from git. Throws {@link BackwardsException} or {@link UnrelatedException}. */
    public static Range between(Checkout good, Checkout bad, boolean firstParent, Sources sources) {
        List<String> common = sources.mergeBases(bad, good.commit());
        if (common.isEmpty()) {
            throw new UnrelatedException();
        }
        if (common.contains(bad.commit())) {
            throw new BackwardsException();
        }
        List<Commit> commits = sources.history(bad, List.of(good.commit()), firstParent);
        List<Commit> bases = (firstParent ? commits.get(0).parents().stream().limit(1) : common.stream())
                .filter(id -> !id.equals(good.commit()))
                .map(id -> sources.commit(bad.at(id)))
                .toList();
        return new Range(bad, sources.commit(good), bases, commits, firstParent, List.of());
    }

    /** The same range, with those of these commits on its skip list that lie strictly inside it. */
    public Range skipping(Set<String> ids) {
        List<String> inside = commits.subList(0, commits.size() - 1).stream()
                .map(Commit::id)
                .filter(ids::contains)
                .toList();
        return new Range(bad, good, bases, commits, firstParent, inside);
    }

    /** The bad end is the good end, or an ancestor of it. */
    public static final class BackwardsException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** The ends have no common ancestor. */
    public static final class UnrelatedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
