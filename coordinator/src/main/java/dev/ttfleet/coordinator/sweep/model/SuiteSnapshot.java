package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.work.Board;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A suite at one moment. It holds no point but those that failed.
 *
 * @param groups by their numbers
 * @param countOrder the counts in the order in which each site gets them
 */
public record SuiteSnapshot(
        SweepPlan plan,
        List<Board> boards,
        List<Test> tests,
        List<Group> groups,
        List<Race> races,
        List<Integer> countOrder,
        boolean outOfBudget) {
    /** What became of a test, the most pressing first. */
    public enum Fate {
        FINDING,
        /** It shows only findings that are listed as known. */
        KNOWN,
        /** A delayed run failed, and no finding explains that. */
        UNCONFIRMED,
        /** It hung so often that it was given no more time. */
        HANGS,
        FAILS_UNDELAYED,
        NOT_HOOKED,
        NOT_REACHED,
        SKIPPED,
        CLEAN,
        UNCHANGED
    }

    /** {@code runs} are its delayed ones, and {@code time} is what it took of the boards. */
    public record Test(
            String id,
            String arch,
            Fate outcome,
            long runs,
            @Nullable String reason,
            @Nullable Integer kernels,
            UndelayedOutputs.Comparison drift,
            Duration time) {}

    /**
     * The tests that run the same compiled kernels, and what they have covered together.
     *
     * @param test the one on which its points are replayed: the first with a failure, or else the cheapest
     * @param gaps sentences on the parts of the kernels in which no delay is tried
     */
    public record Group(
            int number, String arch, String test, List<String> files, List<Covered> sets, List<String> gaps) {
        /** What the ids of a group's points start with. */
        public static String prefix(int number) {
            return "k" + number + "@";
        }
    }

    /**
     * Hooks that get their counts together. A round is one count at each.
     *
     * @param rounds those done, with the {@code earlier} ones of earlier sweeps
     * @param partial the hooks that missed some of them, because they did not run, or failed too often
     */
    public record Covered(
            List<NamedDelay> hooks,
            Delays delays,
            int earlier,
            int rounds,
            Set<NamedDelay> partial,
            List<FailedPoint> failures) {}

    /** {@code unit} is the key of the unit that has its log. */
    public record FailedPoint(NamedDelay delay, Tally tally, String board, String unit) {}

    /**
     * A finding of the suite.
     *
     * @param prefix what the ids of its points start with
     * @param id its site's, as a file of known findings lists it
     * @param sweep the one that confirmed it, on {@code test} of the group {@code kernels}
     * @param alsoAt other sites that fail, and that its cure cures too
     */
    public record Race(
            String prefix,
            String id,
            Finding finding,
            SweepSnapshot sweep,
            String test,
            int kernels,
            List<String> tests,
            List<String> alsoAt,
            boolean known) {}

    public long runs() {
        return tests.stream().mapToLong(Test::runs).sum();
    }

    /** How many tests ended in each way that any did. */
    public Map<Fate, Long> fates() {
        return tests.stream().collect(Collectors.groupingBy(Test::outcome, TreeMap::new, Collectors.counting()));
    }
}
