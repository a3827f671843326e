package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.bisect.level.Range;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a culprit does to its repository's pin. It is stored in the job's journal.
 *
 * @param note says so, as the end of a sentence that starts with the commit
 * @param inside present if the dependency can be searched
 * @param swap present if it cannot, and the commit changes more than this pin
 * @param others what it does to the other pins that it moves
 */
public record Uplift(
        Move move,
        String note,
        @Nullable Inside inside,
        @Nullable Swap swap,
        List<Uplift> others) {
    Uplift(Move move, String note, @Nullable Inside inside) {
        this(move, note, inside, null, List.of());
    }

    /** One for each pin that moves. */
    List<Uplift> each() {
        return Stream.concat(Stream.of(new Uplift(move, note, inside, swap, List.of())), others.stream())
                .toList();
    }

    /** The notes of all the pins that move. */
    public String notes() {
        return each().stream().map(Uplift::note).collect(Collectors.joining(", and it "));
    }

    /** The commits that show whether a pin with no range matters: the parent with its new value, and the uplift with its old one. */
    public record Swap(String name, String parentWithNew, String upliftWithOld) {}

    public enum Move {
        NONE,
        FORWARD,
        /** Each end has commits that the other lacks. */
        DIVERGED,
        BACKWARD,
        UNRELATED,
        /** The pin is no repository's. */
        VERSION,
        /** The pin is missing on a side, or names no commit that can be fetched. */
        UNREADABLE
    }

    /**
     * The range that an uplift brings in, and the outer code to build it with.
     *
     * @param parent the same as {@code uplift} if only the pin differs
     * @param reference the commit whose changes may hold fixes
     * @param whole all those changes
     * @param parts the commits of its pull request, oldest first
     * @param side the pin, if it is not the first of its level
     */
    public record Inside(
            Range range,
            Recipe uplift,
            Recipe parent,
            Checkout reference,
            Change whole,
            List<Part> parts,
            @Nullable Pin side) {
        /** Oldest first; -1 for the good end and whatever else lies before the range. */
        int indexOf(String commit) {
            return IntStream.range(0, range.commits().size())
                    .filter(i -> range.commits().get(i).id().startsWith(commit))
                    .findFirst()
                    .orElse(-1);
        }
    }

    /**
     * A commit of a pull request.
     *
     * @param after the dependency's commit that its subject names
     */
    public record Part(Change change, @Nullable String after) {}
}
