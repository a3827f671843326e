package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.JunitWriter;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.job.Page;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A suite's report, in each of its formats. The rows of its overview are its groups' maps. */
public record SuiteReport(SuiteSnapshot suite) implements LongReport {
    @Override
    public void write(String format, JobStatus job, Writer out) throws IOException {
        switch (format) {
            case "json" -> Json.write(SuiteJson.of(suite, job, null, null), out);
            case OVERVIEW -> Json.write(SuiteJson.overview(suite, job), out);
            case "junit" -> JunitWriter.write(cases(job), job.name(), Simulation.of(suite.boards()), out);
            default -> out.write(new SuiteMarkdown(suite, job).text());
        }
    }

    @Override
    public void writeRows(long after, long limit, Writer out) throws IOException {
        Json.write(SuiteJson.Maps.of(suite, after, limit), out);
    }

    @Override
    public void writePage(JobStatus job, long after, long limit, Writer out) throws IOException {
        Json.write(SuiteJson.of(suite, job, null, Page.of(0, after, limit)), out);
    }

    /** Only a new finding fails a case, as only that fails the job. */
    private List<JunitWriter.Case> cases(JobStatus job) {
        boolean severalArchs =
                suite.tests().stream().map(SuiteSnapshot.Test::arch).distinct().count() > 1;
        return SuiteJson.TestRow.all(suite).stream()
                .map(row -> {
                    SuiteSnapshot.Test test = row.test();
                    String[] name = test.id().split("::", 2);
                    String element = switch (test.outcome()) {
                        case FINDING -> "failure";
                        case CLEAN -> "";
                        default -> "skipped";
                    };
                    Stream<String> findings = suite.races().stream()
                            .filter(it -> it.finding().arch().equals(test.arch())
                                    && it.tests().contains(test.id()))
                            .flatMap(it -> Stream.concat(
                                    Stream.of(
                                            it.finding().line(false),
                                            "ttfleet replay " + job.id() + " " + it.prefix()
                                                    + it.finding().best().point() + " --export reproducer"),
                                    FindingText.explanation(it.finding(), it.sweep()).stream()));
                    return new JunitWriter.Case(
                            name[0],
                            name[name.length - 1] + (severalArchs ? " on " + test.arch() : ""),
                            test.time(),
                            element,
                            Json.word(test.outcome()) + (test.reason() == null ? "" : ": " + test.reason()),
                            Stream.concat(findings, Stream.ofNullable(row.covered()))
                                    .collect(Collectors.joining("\n")));
                })
                .toList();
    }
}
