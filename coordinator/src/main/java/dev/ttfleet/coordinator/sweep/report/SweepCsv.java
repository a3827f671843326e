package dev.ttfleet.coordinator.sweep.report;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Csv;
import dev.ttfleet.coordinator.sweep.model.LaneSnapshot;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The points, a row each. */
final class SweepCsv {
    private static final List<String> COLUMNS = List.of(
            "id",
            "actor",
            "position",
            "count",
            "status",
            "runs",
            "mismatches",
            "nans",
            "hangs",
            "errors",
            "board",
            "finding",
            "reason",
            "arch",
            "ref",
            "filler",
            "placement",
            "unit",
            "core",
            "with",
            "injection",
            "jit_cache",
            "simulated",
            "delays",
            "drifts");

    private final SweepSnapshot sweep;
    private final String simulated;

    SweepCsv(SweepSnapshot sweep) {
        this.sweep = sweep;
        this.simulated = String.valueOf(sweep.simulation().simulated());
    }

    void write(Writer out) throws IOException {
        out.write(Csv.row(COLUMNS));
        for (LaneSnapshot lane : sweep.lanes()) {
            var findings = new HashMap<Integer, String>();
            lane.findings()
                    .forEach(finding -> finding.counts()
                            .forEach(count -> findings.merge(
                                    count, Json.word(finding.kind()), (one, other) -> one + " " + other)));
            for (int index = 0; index < lane.measurements().size(); index++) {
                int count = lane.series().counts().get(index);
                out.write(Csv.row(cells(lane, count, lane.measurements().get(index), findings.get(count))));
            }
        }
    }

    private List<String> cells(LaneSnapshot lane, int count, Measurement measurement, @Nullable String finding) {
        Series series = lane.series();
        NamedDelay delay = series.delay();
        NamedDelay with = series.with();
        Tally tally = measurement.tally();
        return Stream.<@Nullable Object>of(
                        sweep.id(series, count, lane.arch()),
                        delay.actor(),
                        delay.position(),
                        count,
                        measurement.status(),
                        tally.runs(),
                        tally.mismatches(),
                        tally.nans(),
                        tally.hangs(),
                        tally.errors(),
                        measurement.board(),
                        finding,
                        measurement.reason(),
                        lane.arch(),
                        series.ref(),
                        delay.filler(),
                        delay.placement(),
                        delay.unit(),
                        delay.core(),
                        with == null ? null : with.name() + ":" + with.count(),
                        measurement.injection(),
                        measurement.cacheLine(),
                        simulated,
                        series.delays(),
                        tally.drifts())
                .map(cell -> cell instanceof Enum<?> constant ? Json.word(constant) : Objects.toString(cell, ""))
                .toList();
    }
}
