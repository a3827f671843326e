package dev.ttfleet.coordinator.bisect.level;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Lists;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The commits between a good end and a bad one, frozen.
 *
 * @param bases where the range starts from, if that is not the good end
 * @param commits parents before children, so the bad end is last
 * @param skip the commits never to test
 * @param prebuilt those that have an artefact to download
 */
public record Range(
        Checkout bad,
        Commit good,
        List<Commit> bases,
        List<Commit> commits,
        boolean firstParent,
        List<String> skip,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> prebuilt) {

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
        return new Range(bad, sources.commit(good), bases, commits, firstParent, List.of(), List.of());
    }

    /** The same range, with those of these commits on its skip list that lie strictly inside it. */
    public Range skipping(Set<String> ids) {
        return new Range(bad, good, bases, commits, firstParent, inside(commits, ids), prebuilt);
    }

    public Range withPrebuilt(Set<String> ids) {
        return new Range(bad, good, bases, commits, firstParent, skip, inside(commits, ids));
    }

    private static List<String> inside(List<Commit> some, Set<String> ids) {
        return some.subList(0, some.size() - 1).stream()
                .map(Commit::id)
                .filter(ids::contains)
                .toList();
    }

    /** A range of one commit, which is compared with another whatever their history. */
    public static Range pair(Checkout sibling, Commit good, Commit bad) {
        var only = new Commit(bad.id(), List.of(good.id()), bad.author(), bad.date(), bad.subject());
        return new Range(sibling.at(bad.id()), good, List.of(), List.of(only), false, List.of(), List.of());
    }

    /** The part that leads to a commit's first parent, if that lies in the range. */
    public Optional<Range> before(Commit commit) {
        var reached = new HashSet<>(commit.parents().stream().limit(1).toList());
        var some = new ArrayDeque<Commit>();
        for (Commit each : Lists.reverse(commits)) {
            if (reached.contains(each.id())) {
                some.push(each);
                reached.addAll(each.parents());
            }
        }
        return some.isEmpty() ? Optional.empty() : Optional.of(part(good, bases, List.copyOf(some)));
    }

    /** The part in which every commit descends from this one. It starts once the branches beside that commit have been merged. */
    public Optional<Range> after(Commit commit) {
        Map<String, Integer> positions = new HashMap<>();
        commits.forEach(each -> positions.put(each.id(), positions.size()));
        int first = commits.size() - 1;
        int oldestParent = commits.size();
        for (int i = first; i >= Objects.requireNonNull(positions.get(commit.id())); i--) {
            first = oldestParent >= i ? i : first;
            for (String parent : commits.get(i).parents()) {
                oldestParent = firstParent ? i - 1 : Math.min(oldestParent, positions.getOrDefault(parent, -1));
            }
        }
        return first == commits.size() - 1
                ? Optional.empty()
                : Optional.of(part(commits.get(first), List.of(), commits.subList(first + 1, commits.size())));
    }

    private Range part(Commit from, List<Commit> before, List<Commit> some) {
        return new Range(
                bad.at(some.get(some.size() - 1).id()),
                from,
                before,
                some,
                firstParent,
                inside(some, Set.copyOf(skip)),
                inside(some, Set.copyOf(prebuilt)));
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
