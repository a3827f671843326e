package dev.ttfleet.coordinator.sweep.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.Page;
import dev.ttfleet.coordinator.job.ReportHeader;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.GroupCoverage;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Suite;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A suite's report for programs. Only the overview has {@code drawing}. */
record SuiteJson(
        @JsonUnwrapped ReportHeader header,
        String each,
        List<RaceRow> findings,
        List<TestRow> tests,
        List<GroupRow> kernels,
        long runs,
        boolean outOfBudget,
        @Nullable String changedSince,
        List<JsonRows.SourceRow> sources,
        List<Board> boards,
        List<Object> baselines,
        List<Object> points,
        @Nullable Page page,
        @JsonUnwrapped @Nullable Drawing drawing) {
    /** A report file has no coordinator to ask for maps, so the overview holds those of the most pressing tests. */
    private static final int MOST_MAPS = 40;

    record RaceRow(
            String id,
            @JsonUnwrapped JsonRows.FindingRow finding,
            List<String> tests,
            String test,
            int kernels,
            List<String> alsoAt,
            boolean known) {}

    record TestRow(
            @JsonUnwrapped SuiteSnapshot.Test test,
            @Nullable String covered) {
        static List<TestRow> all(SuiteSnapshot suite) {
            List<String> covered = suite.groups().stream()
                    .map(it ->
                            GroupCoverage.of(it, suite).text(suite.countOrder().size()))
                    .toList();
            return suite.tests().stream()
                    .map(it -> new TestRow(
                            it,
                            it.kernels() == null || it.runs() == 0
                                    ? null
                                    : covered.get(it.kernels())
                                            + switch (it.drift()) {
                                                case COMPARED -> "";
                                                case VARIES ->
                                                    " Its output varies with no delay, so drift was not sought.";
                                                case NO_OUTPUT -> " It reads no ttnn tensor, so drift was not sought.";
                                            }))
                    .toList();
        }
    }

    record GroupRow(
            int number,
            String arch,
            String test,
            List<String> files,
            @JsonUnwrapped GroupCoverage coverage,
            List<String> notes) {}

    record Drawing(List<Integer> countOrder, int compiledRuns, List<MapRow> maps) {}

    /** All that a page needs to draw one group's heat map. */
    record MapRow(int kernels, List<SetRow> sets) {
        static MapRow of(SuiteSnapshot.Group group) {
            return new MapRow(
                    group.number(),
                    group.sets().stream()
                            .map(set -> new SetRow(
                                    set.delays(),
                                    set.rounds(),
                                    set.hooks().stream().map(NamedDelay::name).toList(),
                                    set.hooks().stream()
                                            .filter(set.partial()::contains)
                                            .map(NamedDelay::name)
                                            .toList(),
                                    set.failures().stream()
                                            .map(it -> new FailureRow(
                                                    it.delay().name(),
                                                    it.delay().count(),
                                                    it.tally(),
                                                    it.board(),
                                                    it.unit()))
                                            .toList()))
                            .toList());
        }
    }

    record SetRow(Delays delays, int rounds, List<String> sites, List<String> partial, List<FailureRow> failures) {}

    record FailureRow(String site, int count, @JsonUnwrapped Tally tally, String board, String unit) {}

    record Maps(Iterable<MapRow> maps, Page page) {
        static Maps of(SuiteSnapshot suite, long after, long limit) {
            return new Maps(
                    () -> suite.groups().stream()
                            .skip(after)
                            .limit(limit)
                            .map(MapRow::of)
                            .iterator(),
                    Page.of(suite.groups().size(), after, limit));
        }
    }

    static SuiteJson of(SuiteSnapshot suite, JobStatus job, @Nullable Drawing drawing, @Nullable Page page) {
        Suite.Changes changes = Objects.requireNonNull(suite.plan().suite()).changes();
        return new SuiteJson(
                ReportHeader.of(job, Simulation.of(suite.boards())),
                "test",
                suite.races().stream()
                        .map(it -> new RaceRow(
                                it.id(),
                                JsonRows.FindingRow.of(it.finding(), it.sweep(), it.prefix()),
                                it.tests(),
                                it.test(),
                                it.kernels(),
                                it.alsoAt(),
                                it.known()))
                        .toList(),
                TestRow.all(suite),
                suite.groups().stream()
                        .map(it -> new GroupRow(
                                it.number(), it.arch(), it.test(), it.files(), GroupCoverage.of(it, suite), it.gaps()))
                        .toList(),
                suite.runs(),
                suite.outOfBudget(),
                changes == null ? null : changes.since(),
                suite.plan().versions().stream().map(JsonRows.SourceRow::of).toList(),
                suite.boards(),
                List.of(),
                List.of(),
                page,
                drawing);
    }

    static SuiteJson overview(SuiteSnapshot suite, JobStatus job) {
        List<MapRow> maps = suite.tests().stream()
                .sorted(Comparator.comparing(SuiteSnapshot.Test::outcome))
                .flatMap(it -> Stream.ofNullable(it.kernels()))
                .distinct()
                .limit(MOST_MAPS)
                .map(it -> MapRow.of(suite.groups().get(it)))
                .toList();
        return of(
                suite, job, new Drawing(suite.countOrder(), suite.plan().trial().runs(), maps), null);
    }
}
