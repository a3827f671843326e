package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Conclusion;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says how a matrix ended. */
final class Summary {
    private Summary() {}

    static Conclusion of(MatrixSnapshot findings, boolean lacksEvidence) {
        List<Cell> cells = findings.cells();
        long passes = cells.stream().mapToLong(cell -> cell.score().passes()).sum();
        long failures =
                cells.stream().mapToLong(cell -> cell.score().failures()).sum();
        long unstable = cells.stream().filter(Cell::unstable).count();
        long skipped =
                cells.stream().filter(cell -> cell.count(Verdict.SKIP) > 0).count();
        List<Cell> troubled =
                cells.stream().filter(cell -> cell.trouble() != null).toList();
        List<Comparison> comparisons = findings.comparisons();
        boolean wantsOutputs =
                !findings.plan().trial().capture().products().outputs().isEmpty();
        long empty = cells.stream()
                .filter(cell -> cell.variants().size() == 1
                        && cell.variantsByShare().get(0).files().isEmpty())
                .count();
        boolean unmeasured = !comparisons.isEmpty() && comparisons.stream().allMatch(it -> it.ratio() == null);

        List<String> parts = new ArrayList<>();
        if (failures > 0) {
            parts.add(
                    passes + failures == 1
                            ? "the run failed"
                            : failures + " of " + (passes + failures) + " runs failed");
        } else {
            parts.add(passes == 0 ? "nothing ran" : passes == 1 ? "the run passed" : "all " + passes + " runs passed");
        }
        parts.addAll(findings.hostRemarks());
        if (!comparisons.isEmpty()) {
            parts.add(unmeasured ? "no pair of runs gave a metric to compare" : verdicts(comparisons));
        }
        for (String metric : findings.plan().metrics().keySet()) {
            if (passes > 0
                    && cells.stream().allMatch(cell -> cell.values(metric).isEmpty())) {
                parts.add("no passing run printed " + metric);
            }
        }
        int splits = findings.splits().size();
        if (splits > 0) {
            parts.add(Nouns.count(splits, "test") + " failed on one side only");
        }
        if (passes > 0
                && !findings.plan().trial().capture().products().junit().isEmpty()
                && cells.stream().allMatch(cell -> cell.tests().isEmpty())) {
            parts.add("no test was found in matrix.junit");
        }
        if (unstable > 0) {
            parts.addAll(differences(cells));
        } else if (wantsOutputs && findings.plan().trial().runs() == 1) {
            parts.add("one run cannot show whether an output differs, so raise test.runs");
        } else if (wantsOutputs
                && cells.stream().filter(cell -> cell.score().passes() > 1).count() > empty) {
            parts.add("no output differs between runs");
        }
        if (empty > 0) {
            parts.add("no file matched matrix.outputs in " + share(empty, cells));
        }
        if (skipped > 0) {
            parts.add("the test was skipped in " + share(skipped, cells));
        }
        if (!troubled.isEmpty()) {
            parts.add("runs could not be done in " + share(troubled.size(), cells) + ": "
                    + troubled.get(0).trouble());
        }
        String message = String.join("; ", parts);
        if (failures > 0 || unstable > 0 || comparisons.stream().anyMatch(it -> it.verdict() == Ratio.Verdict.WORSE)) {
            return new Conclusion("findings", Conclusion.Standing.FINDING, message);
        }
        boolean invalid = passes == 0 || !troubled.isEmpty() || unmeasured || empty == cells.size();
        return invalid
                ? new Conclusion("invalid", Conclusion.Standing.INVALID, message)
                : lacksEvidence
                        ? Conclusion.incomplete(message)
                        : new Conclusion("clean", Conclusion.Standing.CLEAN, message);
    }

    private static List<String> differences(List<Cell> cells) {
        return cells.stream()
                .filter(Cell::unstable)
                .collect(Collectors.groupingBy(
                        cell -> cell.differsBy()
                                .map(place -> "the output is stable on each " + place + " and depends on the " + place)
                                .orElse("the output differs between runs"),
                        TreeMap::new,
                        Collectors.counting()))
                .entrySet()
                .stream()
                .map(it -> it.getKey() + " in " + share(it.getValue(), cells))
                .toList();
    }

    private static String verdicts(List<Comparison> comparisons) {
        return comparisons.stream()
                .collect(Collectors.groupingBy(Comparison::verdict, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(it -> it.getValue() + " " + Json.word(it.getKey()))
                .collect(Collectors.joining(", ", "comparisons: ", ""));
    }

    private static String share(long count, List<Cell> cells) {
        return cells.size() == 1 ? "the only cell" : count + " of " + cells.size() + " cells";
    }
}
