package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.coordinator.job.AttemptId;
import dev.ttfleet.coordinator.job.EndedBuild;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How one job's builds went on each host. */
final class BuildHistory {
    /** A checkout can fail by chance, so a host gets a second try. */
    private static final int MAX_FAULTS = 2;
    /** A host that keeps dropping a tree before any unit has used it must not build for ever. */
    private static final int MAX_UNUSED = 10;

    private final Map<String, Map<String, OnHost>> byTree = new HashMap<>();
    private final Set<String> builtSomewhere = new HashSet<>();

    /** The build that ruled a host out. */
    record Failure(AttemptId attempt, Result result) {}

    private static final class OnHost {
        private final Set<AttemptId> lost = new HashSet<>();
        private int faults;
        private int unused;
        private @Nullable Timings unclaimed;
        private @Nullable Failure failure;
    }

    void finished(Attempt build, Result result) {
        pardon(build);
        add(new EndedBuild(build.id(), build.treeKey(), build.host().name(), result));
    }

    /** Takes a build from before a restart. The timings of one that worked may have been claimed already. */
    void recall(EndedBuild build) {
        if (build.result().outcome() == Outcome.COMPLETED) {
            builtSomewhere.add(build.treeKey());
        } else {
            add(build);
        }
    }

    private void add(EndedBuild build) {
        OnHost history = byTree.computeIfAbsent(build.treeKey(), key -> new TreeMap<>())
                .computeIfAbsent(build.host(), name -> new OnHost());
        Result result = build.result();
        Result cause = result;
        boolean ruledOut = switch (result.outcome()) {
            case COMPLETED -> {
                builtSomewhere.add(build.treeKey());
                history.unclaimed = result.timings();
                cause = Result.without(
                        Outcome.HOST_FAULT,
                        "the built tree was dropped again and again before a unit could use it",
                        result.timings().started());
                yield ++history.unused >= MAX_UNUSED;
            }
            case BUILD_FAILED -> true;
            // One more than a unit gets, so that a unit that kills agents cannot use up the tries of a build beside it.
            case LOST -> history.lost.add(build.id()) && history.lost.size() > Setbacks.MAX_LOST;
            case RETURNED -> false;
            case INVALID, UNTESTABLE, HOST_FAULT, BOARD_FAULT -> ++history.faults >= MAX_FAULTS;
        };
        if (ruledOut) {
            history.failure = new Failure(build.id(), cause);
        }
    }

    /** Takes back the loss of a build whose host turned out to be alive, or has now said itself how it ended. */
    void pardon(Attempt build) {
        OnHost history =
                byTree.getOrDefault(build.treeKey(), Map.of()).get(build.host().name());
        if (history != null
                && history.lost.remove(build.id())
                && history.failure != null
                && history.failure.attempt().equals(build.id())) {
            history.failure = null;
        }
    }

    /** Notes that a unit used its tree, and gives the build's timings to the first that did. */
    @Nullable
    Timings used(Attempt unit) {
        OnHost history =
                byTree.getOrDefault(unit.treeKey(), Map.of()).get(unit.host().name());
        if (history == null) {
            return null;
        }
        Timings timings = history.unclaimed;
        history.unclaimed = null;
        history.unused = 0;
        return timings;
    }

    /** Gives the timings of a build that no unit has used, for a unit that no host could run. */
    @Nullable
    Timings unused(String treeKey) {
        for (OnHost history : byTree.getOrDefault(treeKey, Map.of()).values()) {
            Timings timings = history.unclaimed;
            if (timings != null) {
                history.unclaimed = null;
                return timings;
            }
        }
        return null;
    }

    boolean isBuiltSomewhere(String treeKey) {
        return builtSomewhere.contains(treeKey);
    }

    /** By host name. */
    Map<String, Failure> failures(String treeKey) {
        Map<String, Failure> failures = new TreeMap<>();
        byTree.getOrDefault(treeKey, Map.of()).forEach((host, history) -> {
            if (history.failure != null) {
                failures.put(host, history.failure);
            }
        });
        return failures;
    }
}
