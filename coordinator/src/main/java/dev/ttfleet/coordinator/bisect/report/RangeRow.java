package dev.ttfleet.coordinator.bisect.report;

import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Range;
import dev.ttfleet.coordinator.bisect.level.Rules;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One level's commits in the JSON report, so that its probes can be drawn in order.
 *
 * @param commits the good end first, parents before children, and the bad end last
 */
record RangeRow(
        String repo,
        Rules.@Nullable Metric metric,
        List<Entry> commits,
        List<String> candidates,
        Map<String, String> verdicts) {
    record Entry(String commit, String subject) {}

    static RangeRow of(LevelSnapshot findings) {
        Range range = findings.history().range();
        return new RangeRow(
                range.bad().repo(),
                findings.rules().metric(),
                Stream.of(List.of(range.good()), range.bases(), range.commits())
                        .flatMap(List::stream)
                        .map(it -> new Entry(it.id(), it.subject()))
                        .toList(),
                findings.candidates(),
                findings.probes().stream()
                        .map(it -> it.reading().node())
                        .distinct()
                        .collect(Collectors.toMap(
                                findings.history()::id, findings::verdict, (one, other) -> one, TreeMap::new)));
    }
}
