package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.bisect.level.CommitGraph;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.pins.Uplift.Move;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells an uplift by the pin's value at a commit and at its parent. */
final class UpliftReader {
    private static final Pattern PULL_REQUEST = Pattern.compile("\\(#(\\d{1,9})\\)\\s*$");
    private static final Pattern COMMIT_ID = Pattern.compile("\\b[0-9a-f]{7,40}\\b");
    private static final int MOST_PARTS = 50;
    private static final int MOST_NAMED = 8;

    private final Nesting nesting;
    private final int depth;
    private final Pin pin;
    private final Sources sources;

    private UpliftReader(Nesting nesting, int depth, Pin pin, Sources sources) {
        this.nesting = nesting;
        this.depth = depth;
        this.pin = pin;
        this.sources = sources;
    }

    /** Reads each pin of a level, and keeps those that move; if none does, the first. */
    static Uplift read(Nesting nesting, int depth, Checkout culprit, boolean firstParent, Sources sources) {
        List<Uplift> all = nesting.pinsAt(depth).stream()
                .map(pin -> new UpliftReader(nesting, depth, pin, sources).read(culprit, firstParent))
                .toList();
        List<Uplift> moved = all.stream().filter(it -> it.move() != Move.NONE).toList();
        Uplift first = (moved.isEmpty() ? all : moved).get(0);
        return new Uplift(
                first.move(),
                first.note(),
                first.inside(),
                first.swap(),
                moved.stream().skip(1).toList());
    }

    private Uplift read(Checkout culprit, boolean firstParent) {
        try {
            List<String> parents = sources.commit(culprit).parents();
            return parents.isEmpty()
                    ? new Uplift(Move.NONE, "has no parent", null)
                    : read(culprit, culprit.at(parents.get(0)), firstParent);
        } catch (SourceException e) {
            return new Uplift(
                    Move.UNREADABLE, "moves " + pin.describe() + ", which cannot be followed: " + e.getMessage(), null);
        }
    }

    private Uplift read(Checkout culprit, Checkout parent, boolean firstParent) {
        var composer = new PinCommits(nesting, sources);
        Checkout after = composer.reverted(depth, culprit);
        Optional<String> old = pin.valueAt(composer.reverted(depth, parent), sources);
        Optional<String> now = pin.valueAt(after, sources);
        if (old.equals(now) && (old.isPresent() || isBeside())) {
            return new Uplift(Move.NONE, "leaves " + pin.describe() + " as it is", null);
        }
        if (old.isEmpty() || now.isEmpty()) {
            return new Uplift(
                    Move.UNREADABLE,
                    (old.isPresent() ? "removes " : now.isPresent() ? "adds " : "does not have ") + pin.describe()
                            + ", so there is no range of " + pin.name() + " to search",
                    null);
        }
        Supplier<Uplift.@Nullable Swap> swap =
                () -> pin.otherChanges(parent, culprit, sources).isEmpty()
                        ? null
                        : new Uplift.Swap(
                                pin.name(),
                                pin.set(parent, now.get(), sources).commit(),
                                pin.set(culprit, old.get(), sources).commit());
        if (pin.isVersion()) {
            return new Uplift(
                    Move.VERSION,
                    "moves " + pin.describe() + " from " + old.get() + " to " + now.get(),
                    null,
                    swap.get(),
                    List.of());
        }
        Checkout bad = pin.resolve(after, sources).orElseThrow();
        Checkout good = sources.freeze(bad, old.get());
        if (good.equals(bad)) {
            return new Uplift(Move.NONE, "only respells " + pin.describe(), null);
        }
        String moves = "moves " + pin.describe() + " from " + CommitGraph.shorten(good.commit()) + " to "
                + CommitGraph.shorten(bad.commit());
        try {
            Range range = Range.between(good, bad, firstParent, sources);
            int dropped = sources.history(good, List.of(bad.commit()), false).size();
            return new Uplift(
                    dropped == 0 ? Move.FORWARD : Move.DIVERGED,
                    moves
                            + (dropped == 0
                                    ? ", forward by " + commits(range.commits().size())
                                    : ", which have diverged: it adds "
                                            + commits(range.commits().size()) + " and drops " + dropped),
                    inside(range, culprit, parent));
        } catch (Range.BackwardsException e) {
            List<Commit> dropped = sources.history(good, List.of(bad.commit()), false);
            return new Uplift(
                    Move.BACKWARD,
                    moves + ", backward by " + commits(dropped.size())
                            + ". Unless its own code is the cause, it takes out a fix that is among "
                            + dropped.stream()
                                    .limit(MOST_NAMED)
                                    .map(commit -> CommitGraph.shorten(commit.id()))
                                    .collect(Collectors.joining(", "))
                            + (dropped.size() > MOST_NAMED
                                    ? " and the " + (dropped.size() - MOST_NAMED) + " after them"
                                    : ""),
                    null,
                    swap.get(),
                    List.of());
        } catch (Range.UnrelatedException e) {
            return new Uplift(Move.UNRELATED, moves + ", which have no history in common", null, swap.get(), List.of());
        }
    }

    private boolean isBeside() {
        return !pin.equals(nesting.pins().get(depth));
    }

    private static String commits(int count) {
        return Nouns.count(count, "commit");
    }

    private Uplift.Inside inside(Range range, Checkout culprit, Checkout parent) {
        var uplift = new Recipe(culprit, true, List.of());
        Nesting.Located given = nesting.fixRef();
        Checkout reference = given != null && given.depth() == depth ? given.checkout() : culprit;
        Commit commit = sources.commit(reference);
        Change whole = changeOf(reference, commit);
        return new Uplift.Inside(
                range,
                uplift,
                pin.otherChanges(parent, culprit, sources).isEmpty() ? uplift : new Recipe(parent, false, List.of()),
                reference,
                whole,
                whole.paths().isEmpty() ? List.of() : parts(reference, commit, range),
                isBeside() ? pin : null);
    }

    private Change changeOf(Checkout sibling, Commit commit) {
        String parent = commit.parents().get(0);
        return Change.between(
                CommitGraph.shorten(commit.id()),
                parent,
                commit.id(),
                pin.otherChanges(sibling.at(parent), sibling.at(commit.id()), sources));
    }

    /** An uplift is squashed, but its pull request often has one fix for each commit of the dependency that broke something. */
    private List<Uplift.Part> parts(Checkout reference, Commit commit, Range range) {
        return head(reference, commit).stream()
                .flatMap(head -> sources.history(head, commit.parents().subList(0, 1), false).stream())
                .filter(part -> part.parents().size() == 1)
                .limit(MOST_PARTS)
                .map(part -> new Uplift.Part(changeOf(reference, part), named(part.subject(), range)))
                .filter(part -> !part.change().paths().isEmpty())
                .toList();
    }

    private Optional<Checkout> head(Checkout reference, Commit commit) {
        if (commit.parents().size() > 1) {
            return Optional.of(reference.at(commit.parents().get(1)));
        }
        Matcher number = PULL_REQUEST.matcher(commit.subject());
        try {
            return number.find()
                    ? Optional.of(sources.freeze(reference, "pull/" + number.group(1) + "/head"))
                    : Optional.empty();
        } catch (SourceException noSuchRef) {
            return Optional.empty();
        }
    }

    private static @Nullable String named(String subject, Range range) {
        return COMMIT_ID
                .matcher(subject)
                .results()
                .flatMap(match -> range.commits().stream().map(Commit::id).filter(id -> id.startsWith(match.group())))
                .findFirst()
                .orElse(null);
    }
}
