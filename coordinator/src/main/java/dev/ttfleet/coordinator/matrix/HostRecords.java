package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a matrix's runs went on each host, to find one that fails everything. */
final class HostRecords {
    /** So many units in which every run failed, and none that passed, put a host in doubt. */
    static final int ENOUGH = 3;

    private static final class Tally {
        private final Set<String> passedOn = new HashSet<>();
        private int failedUnits;
        private int failedRuns;
        private int setAside;
        private @Nullable String evidence;
    }

    private final Map<String, Tally> hosts = new TreeMap<>();

    static boolean allFailed(Observation observation) {
        List<Run> runs = observation.result().runs();
        return observation.board() != null
                && !runs.isEmpty()
                && runs.stream().allMatch(run -> Cell.failed(run.verdict()));
    }

    static boolean anyPassed(Observation observation) {
        return observation.result().runs().stream().anyMatch(run -> run.verdict() == Verdict.PASS);
    }

    void hear(Observation observation) {
        Board board = observation.board();
        if (board == null) {
            return;
        }
        Tally tally = tallyOf(board.host());
        if (anyPassed(observation)) {
            tally.passedOn.add(board.arch());
        } else if (allFailed(observation)) {
            tally.failedUnits++;
            tally.failedRuns += observation.result().runs().size();
            tally.evidence = observation.result().runs().get(0).evidence();
        }
    }

    private Tally tallyOf(String host) {
        return hosts.computeIfAbsent(host, it -> new Tally());
    }

    boolean hasPassed(String host) {
        return hosts.containsKey(host) && !tallyOf(host).passedOn.isEmpty();
    }

    boolean inDoubt(String host) {
        return hosts.containsKey(host) && !hasPassed(host) && tallyOf(host).failedUnits >= ENOUGH;
    }

    /** Whether a board's host is in doubt, while another has passed on the same architecture. */
    boolean failsAlone(Board board) {
        return inDoubt(board.host()) && hosts.values().stream().anyMatch(it -> it.passedOn.contains(board.arch()));
    }

    /** Notes that so many of a host's failures do not count, since they were tried elsewhere. */
    void setAside(String host, int runs) {
        tallyOf(host).setAside += runs;
    }

    /** A clause for each host that stands out. */
    List<String> remarks() {
        boolean anyPassed = hosts.keySet().stream().anyMatch(this::hasPassed);
        var remarks = new ArrayList<String>();
        hosts.forEach((host, tally) -> {
            if (tally.setAside > 0 || (anyPassed && inDoubt(host))) {
                remarks.add("host " + host + " failed " + (hasPassed(host) ? "its first " : "all its ")
                        + Nouns.count(tally.failedRuns, "run")
                        + (tally.evidence == null ? "" : " (" + tally.evidence + ")")
                        + (tally.setAside == 0
                                ? ""
                                : ", and runs on other hosts replace " + tally.setAside + " of them"));
            }
        });
        return remarks;
    }
}
