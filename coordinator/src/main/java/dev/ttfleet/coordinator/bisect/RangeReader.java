package dev.ttfleet.coordinator.bisect;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the keys of the {@code bisect} section that name commits, and freezes the range. */
final class RangeReader {
    /** The plan holds every commit, and each result costs a pass over them. */
    private static final int MAX_COMMITS = 100_000;

    private static final Pattern ID_PREFIX = Pattern.compile("[0-9a-fA-F]{4,64}");

    private final Checkout head;
    private final Sources sources;

    /** Reads from the repository of {@code head}, which is also the bad end where none is given. */
    RangeReader(Checkout head, Sources sources) {
        this.head = head;
        this.sources = sources;
    }

    static Value older(Value section) {
        return either(section, "good", "old").orElseGet(() -> section.required("good"));
    }

    static Optional<Value> newer(Value section) {
        return either(section, "bad", "new");
    }

    private static Optional<Value> either(Value section, String key, String synonym) {
        if (section.optional(key).isPresent() && section.optional(synonym).isPresent()) {
            throw section.required(synonym).refuse("is another name for " + key + "; keep one of them");
        }
        return section.optional(key).or(() -> section.optional(synonym));
    }

    Range read(Value section) {
        Value goodRef = older(section);
        Checkout good = resolve(goodRef, goodRef.text());
        Checkout bad = newer(section).map(ref -> resolve(ref, ref.text())).orElse(head);
        boolean firstParent = section.optional("first_parent").map(Value::flag).orElse(false);
        String goodId = CommitGraph.shorten(good.commit());
        String badId = CommitGraph.shorten(bad.commit());
        if (good.commit().equals(bad.commit())) {
            throw goodRef.refuse("and the bad end are the same commit, " + goodId + "; give an older commit as good");
        }
        Range range;
        try {
            range = Range.between(good, bad, firstParent, sources);
        } catch (Range.BackwardsException e) {
            throw goodRef.refuse("(" + goodId + ") is newer than the bad end (" + badId + "): the ends are reversed."
                    + " Swap them; to find the commit that fixed something, also set find: fix");
        } catch (Range.UnrelatedException e) {
            throw goodRef.refuse("(" + goodId + ") is no ancestor of the bad end (" + badId
                    + "), and they have no history in common");
        }
        if (range.commits().size() > MAX_COMMITS) {
            throw goodRef.refuse("leaves " + range.commits().size() + " commits to search, and the most is "
                    + MAX_COMMITS + "; give a newer commit, or set first_parent");
        }
        var skip = new HashSet<String>();
        for (Value entry : section.optional("skip").map(Value::list).orElse(List.of())) {
            skip.addAll(skipped(entry, range));
        }
        return range.skipping(skip);
    }

    private List<String> skipped(Value entry, Range range) {
        String text = entry.text();
        int dots = text.indexOf("..");
        if (dots >= 0) {
            String from = resolve(entry, text.substring(0, dots)).commit();
            return sources.history(resolve(entry, text.substring(dots + 2)), List.of(from), false).stream()
                    .map(Commit::id)
                    .toList();
        }
        if (ID_PREFIX.matcher(text).matches()) {
            String prefix = text.toLowerCase(Locale.ROOT);
            List<String> matches = range.commits().stream()
                    .map(Commit::id)
                    .filter(id -> id.startsWith(prefix))
                    .toList();
            if (matches.size() == 1) {
                return matches;
            }
        }
        return List.of(resolve(entry, text).commit());
    }

    private Checkout resolve(Value where, String ref) {
        try {
            return sources.freeze(head, ref);
        } catch (SourceException e) {
            throw where.refuse("cannot be used: " + e.getMessage());
        }
    }
}
