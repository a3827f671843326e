package dev.ttfleet.coordinator.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.bisect.level.LevelSnapshot;
import dev.ttfleet.coordinator.bisect.level.Probe;
import dev.ttfleet.coordinator.bisect.report.BisectReport;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Planner;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A bisect that has run to its end on a simulated fleet. */
record Bisected(FakeRepository repository, Planner planner, SimulatedFleet fleet, Conclusion conclusion) {
    /** On two hosts of four boards. */
    static Bisected run(FakeRepository repository, String section, Truth truth) {
        return run(repository, repository.plan(section), new SimulatedFleet(repository, truth, 2, 4));
    }

    static Bisected run(FakeRepository repository, BisectPlan plan, SimulatedFleet fleet) {
        Planner planner = new BisectKind().planner(plan, 0);
        return new Bisected(repository, planner, fleet, fleet.run(planner));
    }

    static String report(Planner planner, String format) {
        Optional<Conclusion> conclusion = planner.conclusion(null);
        var status = new JobStatus(
                "job",
                "bisect",
                "name",
                "user",
                conclusion.isPresent() ? JobState.FINISHED : JobState.RUNNING,
                conclusion.map(Conclusion::message).orElse(""),
                conclusion.map(Conclusion::outcome).orElse(null),
                null,
                Instant.EPOCH,
                Instant.EPOCH.plusSeconds(4000),
                planner.progress(),
                null,
                0,
                1,
                Map.of(),
                null,
                null,
                0);
        var out = new StringWriter();
        try {
            planner.report().write(format, status, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    String report(String format) {
        return report(planner, format);
    }

    JsonNode json() {
        return Json.read(report("json"), JsonNode.class);
    }

    String outcome() {
        return conclusion.outcome();
    }

    String message() {
        return conclusion.message();
    }

    /** Its number, or -1 for none. */
    int culprit() {
        return findings().culprit().map(repository::number).orElse(-1);
    }

    List<Integer> candidates() {
        return findings().candidates().stream().map(repository::number).toList();
    }

    List<Probe> probesOf(int commit) {
        return findings().probes().stream()
                .filter(probe -> probe.commit().equals(repository.id(commit)))
                .toList();
    }

    private LevelSnapshot findings() {
        return ((BisectReport) planner.report())
                .summary()
                .snapshot()
                .main()
                .lastSearch()
                .findings();
    }
}
