package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a descent knows at one moment.
 *
 * @param legs in the order in which they began; the first is the search of the job's own repository
 * @param chain the culprit of each level that has one, outermost first
 * @param end null while it goes on
 */
public record DescentSnapshot(
        Nesting nesting,
        List<Leg> legs,
        List<Link> chain,
        @Nullable End end) {
    public enum Purpose {
        SEARCH,
        /** Compares the old pin with the new one. */
        ENDS,
        /** Compares the old value of a pin that has no range with the new one. */
        SWAP,
        /** Compares a suspect with its parent. */
        CONTROL
    }

    public enum End {
        /** The last search has no single culprit, and its own answer stands. */
        OPEN,
        /** The chain's last commit moves no pin that could be searched. */
        BOTTOM,
        /** A pin that has no range to search makes the difference. */
        PIN_CHANGE,
        /** The dependency makes no difference while the outer code is the same. */
        DEPENDENCY_INNOCENT,
        /** The behaviour changes at a commit that cannot be built with the same outer code as its parent. */
        INSEPARABLE,
        /** The search of the dependency came to nothing. */
        DEPENDENCY_UNPROVEN
    }

    /**
     * One stage.
     *
     * @param name of the repository or the pin that it is about
     * @param outer what it held fixed, if it did
     * @param steps what each probe was built from, by its key
     */
    public record Leg(
            int depth,
            Purpose purpose,
            String name,
            @Nullable Recipe outer,
            LevelSnapshot findings,
            Map<String, BuildStep> steps,
            List<Failure> failures) {
        public String repo() {
            return findings.history().range().bad().repo();
        }

        /** Whether it showed that its two commits do not differ in the way that is looked for. */
        public boolean alike() {
            Answer answer = findings.answer();
            return answer != null
                    && switch (answer.reason()) {
                        case BAD_END_IS_GOOD, GOOD_END_IS_BAD, ENDS_ALIKE, ENDS_REVERSED -> true;
                        default -> false;
                    };
        }
    }

    /**
     * A level's culprit.
     *
     * @param outer the code around it, with which it differs from its parent
     * @param uplift what it does to the next pin, once that is read
     */
    public record Link(
            String repo,
            Commit commit,
            @Nullable Recipe outer,
            @Nullable Uplift uplift) {}

    /** The innermost that has begun. */
    public Leg lastSearch() {
        return legs.stream()
                .filter(leg -> leg.purpose() == Purpose.SEARCH)
                .reduce((outer, inner) -> inner)
                .orElseThrow();
    }

    public Optional<Link> culprit() {
        return end == null || end == End.OPEN ? Optional.empty() : Optional.of(chain.get(chain.size() - 1));
    }

    /** The search that named the culprit, or else the innermost. */
    public Leg decisive() {
        return legs.stream()
                .filter(leg ->
                        culprit().isPresent() && leg.purpose() == Purpose.SEARCH && leg.depth() == chain.size() - 1)
                .findFirst()
                .orElseGet(this::lastSearch);
    }

    /** The culprit, unless it is only the uplift in whose dependency this descent began. */
    public Optional<Link> ownCulprit() {
        return culprit().filter(link -> chain.size() > legs.get(0).depth());
    }
}
