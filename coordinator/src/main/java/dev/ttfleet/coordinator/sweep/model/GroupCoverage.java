package dev.ttfleet.coordinator.sweep.model;

import dev.ttfleet.common.text.Nouns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the tests of one group have covered together, with earlier sweeps.
 *
 * @param sitesTried those that had every round
 * @param counts how many counts each of those has had, at the least
 * @param earlierCounts how many of them were in earlier sweeps
 * @param leastRuns of each such count
 * @param window the narrowest run of neighbouring counts that is sure to hold a tried one
 */
public record GroupCoverage(int sites, int sitesTried, int counts, int earlierCounts, int leastRuns, int window) {
    public static GroupCoverage of(SuiteSnapshot.Group group, SuiteSnapshot suite) {
        List<Integer> all = suite.plan().counts();
        var sites = new HashSet<NamedDelay>();
        var tried = new HashSet<NamedDelay>();
        var begun = new ArrayList<SuiteSnapshot.Covered>();
        for (SuiteSnapshot.Covered set : group.sets()) {
            // Compiled points that repeat live ones add no site.
            if (sites.addAll(set.hooks()) && set.rounds() > 0) {
                begun.add(set);
                Set<NamedDelay> failing =
                        set.failures().stream().map(it -> it.delay().hook()).collect(Collectors.toSet());
                set.hooks().stream()
                        .filter(it -> !set.partial().contains(it) && !failing.contains(it))
                        .forEach(tried::add);
            }
        }
        int counts = Math.min(
                all.size(),
                begun.stream().mapToInt(SuiteSnapshot.Covered::rounds).min().orElse(0));
        Set<Integer> chosen = new HashSet<>(suite.countOrder().subList(0, counts));
        int widestGap = 0;
        int gap = 0;
        for (int count : all) {
            gap = chosen.contains(count) ? 0 : gap + 1;
            widestGap = Math.max(widestGap, gap);
        }
        int runs = begun.stream()
                .mapToInt(it -> Math.max(1, it.rounds() / all.size())
                        * (it.delays() == Delays.LIVE ? 1 : suite.plan().trial().runs()))
                .min()
                .orElse(0);
        return new GroupCoverage(
                sites.size(),
                tried.size(),
                counts,
                Math.min(
                        counts,
                        begun.stream()
                                .mapToInt(SuiteSnapshot.Covered::earlier)
                                .min()
                                .orElse(0)),
                runs,
                widestGap + 1);
    }

    /** What was covered, and what that rules out. */
    public String text(int allCounts) {
        if (sitesTried == 0) {
            return "Nothing is ruled out.";
        }
        return sitesTried + " of " + Nouns.count(sites, "site") + " passed at " + counts + " of "
                + Nouns.count(allCounts, "count")
                + (earlierCounts > 0 ? " (" + earlierCounts + " in earlier sweeps)" : "")
                + ". That rules out a race there that fails "
                + (leastRuns == 1 ? "always" : Rate.percent(Rate.ruledOutBy(leastRuns)) + " of runs or more")
                + (window == 1 ? " at any one count." : " over a window of " + window + " counts.");
    }
}
