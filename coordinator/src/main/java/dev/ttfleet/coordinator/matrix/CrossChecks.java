package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Needs;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Situation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Runs again, on other hosts of the same architecture, the batches of a host that fails everything. */
final class CrossChecks {
    private static final String MARK = "again";

    private record Failed(Board board, int runs, Observation observation) {}

    private final MatrixPlan plan;
    private final CellTallies tallies;

    /** The batches that failed whole on a host that had passed nothing, and have had no second opinion. */
    private final Map<CellRun, Failed> doubted = new LinkedHashMap<>();

    /** For each host, how many of its failures were tried elsewhere in vain. */
    private final Map<String, Integer> upheld = new HashMap<>();

    /** The hosts of which a failure passed elsewhere. */
    private final Set<String> faulty = new HashSet<>();

    CrossChecks(MatrixPlan plan, CellTallies tallies) {
        this.plan = plan;
        this.tallies = tallies;
    }

    static boolean isOne(String key) {
        return key.endsWith("@" + MARK);
    }

    /** Takes a first result, which the tallies have counted as so many runs. */
    void note(CellRun first, int runs, Observation observation) {
        Board board = observation.board();
        if (board != null
                && HostRecords.allFailed(observation)
                && !tallies.hosts().hasPassed(board.host())) {
            doubted.put(first, new Failed(board, runs, observation));
        }
    }

    void observe(Observation second) {
        CellRun first = CellRun.of(second.key());
        Failed failed = doubted.remove(first);
        if (failed == null) {
            return;
        }
        String host = failed.board().host();
        if (HostRecords.anyPassed(second)) {
            faulty.add(host);
            tallies.retract(first, failed.runs(), failed.observation());
            tallies.add(first, failed.runs(), second);
            tallies.hosts().setAside(host, failed.observation().result().runs().size());
        } else {
            upheld.merge(host, 1, Integer::sum);
        }
    }

    /** Only a few of a host's, until one of them passes: the test may fail everywhere. */
    List<Unit> wanted(Situation situation) {
        var units = new ArrayList<Unit>();
        var asked = new HashMap<>(upheld);
        var elsewhere = new HashMap<String, List<String>>();
        doubted.forEach((first, failed) -> {
            String host = failed.board().host();
            if (tallies.hosts().inDoubt(host)
                    && (tallies.hosts().failsAlone(failed.board())
                            || asked.merge(host, 1, Integer::sum) <= HostRecords.ENOUGH)) {
                List<String> boards = elsewhere.computeIfAbsent(
                        failed.board().arch(),
                        arch -> ids(
                                situation,
                                it -> it.arch().equals(arch) && !tallies.hosts().inDoubt(it.host())));
                if (!boards.isEmpty()) {
                    units.add(plan.unit(
                            first.key(MARK),
                            first.cell(),
                            failed.runs(),
                            plan.needs().among(boards)));
                }
            }
        });
        return units;
    }

    /** Where first tries go: not to a host that is known to be at fault. */
    Needs needs(Situation situation) {
        List<String> sound = faulty.isEmpty()
                ? List.of()
                : ids(
                        situation,
                        it -> !(faulty.contains(it.host()) && tallies.hosts().inDoubt(it.host())));
        return sound.isEmpty() ? plan.needs() : plan.needs().among(sound);
    }

    private static List<String> ids(Situation situation, Predicate<Board> which) {
        return situation.boards().stream().filter(which).map(Board::id).toList();
    }
}
