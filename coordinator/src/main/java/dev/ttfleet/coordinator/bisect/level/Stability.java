package dev.ttfleet.coordinator.bisect.level;

import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.bisect.search.Mark;
import dev.ttfleet.coordinator.bisect.search.Reading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a probe of a bisect that asks whether the output differs between runs. The whole probe is one trial. */
final class Stability {
    private Stability() {}

    static ResultReader.Ruling rule(int node, @Nullable Board board, List<Run> runs) {
        List<Run> passed =
                runs.stream().filter(run -> run.verdict() == Verdict.PASS).toList();
        long variants = passed.stream().map(Run::outputsHash).distinct().count();
        if (variants > 1) {
            return new ResultReader.Ruling(
                    new Reading(node, board, Mark.BAD, 1, 1, List.of()),
                    passed.size() + " runs left " + variants + " different outputs");
        }
        // A run that failed might have been the one to differ.
        String objection = runs.stream()
                .filter(run -> run.verdict() != Verdict.PASS)
                .map(ResultReader::describe)
                .findFirst()
                .orElse(
                        passed.stream().allMatch(run -> run.outputs().isEmpty())
                                ? "no file matches bisect.outputs"
                                : null);
        return new ResultReader.Ruling(
                new Reading(
                        node,
                        board,
                        objection == null ? Mark.GOOD : Mark.UNTESTABLE,
                        objection == null ? 1 : 0,
                        0,
                        List.of()),
                objection);
    }
}
