package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.LongReport;
import dev.ttfleet.coordinator.sweep.model.Measurement;
import dev.ttfleet.coordinator.sweep.model.SweepSnapshot;
import dev.ttfleet.coordinator.sweep.report.SweepReport;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bounded report and the pages of points say what the whole report says. */
class OverviewTest {
    private static Rack swept(String keys, int positions, Rack.Silicon silicon) {
        var rack = new Rack(Jobs.withPositions(keys, positions), 16, 1, silicon);
        rack.inLockstep = true;
        rack.finish();
        return rack;
    }

    private static JsonNode overview(Rack rack) {
        return Json.read(rack.report("overview"), JsonNode.class);
    }

    private static JsonNode rows(Rack rack, long after, long limit) throws IOException {
        var text = new StringWriter();
        ((LongReport) rack.planner.report()).writeRows(after, limit, text);
        return Json.read(text.toString(), JsonNode.class);
    }

    @Test
    void anOrdinarySweepHasEveryCell() {
        Rack rack = swept(
                "counts: 0-250",
                3,
                shot -> shot.at("math:p2", 200, 250) ? Verdict.HANG : shot.fails(shot.at("math:p1", 36, 40) ? 0.8 : 0));
        JsonNode whole = rack.json();
        JsonNode overview = overview(rack);
        var cells = new ArrayList<JsonNode>();
        for (JsonNode row : overview.at("/heat_map/rows")) {
            assertThat(row.get("after").asInt()).isEqualTo(cells.size());
            for (int cell = 0; cell < row.get("cells").size(); cell++) {
                ObjectNode point = overview.at(
                                "/heat_map/samples/" + row.get("cells").get(cell))
                        .deepCopy();
                point.put(
                                "id",
                                row.get("series").asText() + ":"
                                        + row.get("counts").get(cell))
                        .set("count", row.get("counts").get(cell));
                List.of("actor", "position", "arch", "delays").forEach(axis -> point.set(axis, row.get(axis)));
                cells.add(point);
            }
        }
        assertThat(cells).containsExactlyElementsOf(whole.get("points"));
        whole.forEachEntry((field, value) -> {
            if (!field.equals("points")) {
                assertThat(overview.get(field)).as(field).isEqualTo(value);
            }
        });
        assertThat(overview.at("/totals/looks/mismatch").asInt()).isEqualTo(5);
        assertThat(overview.at("/totals/looks/skipped").asInt())
                .isEqualTo(rack.points("status", "skipped").size())
                .isPositive();
    }

    @Test
    void aLargeSweepIsBinnedAndKeepsItsWorstRowsAndPoints() throws IOException {
        Rack rack = swept("counts: 1-205", 760, shot -> shot.fails(shot.at("math:p759", 101, 101) ? 1 : 0));
        JsonNode overview = overview(rack);
        JsonNode rows = overview.at("/heat_map/rows");
        JsonNode last = rows.get(rows.size() - 1);
        assertThat(overview.at("/totals/points").asInt()).isEqualTo(205 * 760);
        assertThat(overview.at("/totals/rows").asInt()).isEqualTo(760).isGreaterThan(rows.size());
        assertThat(last.get("series").asText()).isEqualTo("math:p759");
        assertThat(Stream.of("/step", "/from/33", "/counts/33", "/to/33", "/from/68", "/to/68")
                        .map(it -> last.at(it).asInt()))
                .containsExactly(3, 100, 101, 102, 205, 205);
        assertThat(Stream.of("/done/0", "/done/67", "/done/68")
                        .map(it -> last.at(it).asInt()))
                .containsExactly(3, 3, 1);
        assertThat(overview.at("/heat_map/samples/" + last.at("/cells/33") + "/mismatches")
                        .asInt())
                .isEqualTo(10);
        assertThat(rack.report("md")).hasSizeLessThan(20_000).contains("p759");

        JsonNode bin = rows(rack, last.get("after").asLong() + 33 * 3, 3).get("points");
        assertThat(bin.valueStream().map(it -> it.get("id").asText()))
                .containsExactly("math:p759:100", "math:p759:101", "math:p759:102");
        assertThat(bin.valueStream().map(it -> it.get("confirmations").isEmpty()))
                .containsExactly(true, false, true);
    }

    @Test
    void pagesAddUpToTheWholeList() throws IOException {
        Rack rack = swept("counts: 0-10", 3, shot -> Verdict.PASS);
        var points = new ArrayList<JsonNode>();
        for (JsonNode next = IntNode.valueOf(0); !next.isNull(); ) {
            JsonNode page = rows(rack, next.asLong(), 7);
            page.get("points").forEach(it -> points.add(((ObjectNode) it).without("confirmations")));
            next = page.at("/page/next");
        }
        assertThat(points).containsExactlyElementsOf(rack.json().get("points"));
        assertThat(rows(rack, Long.MAX_VALUE, Long.MAX_VALUE).toString())
                .isEqualTo("{\"points\":[],\"page\":{\"total\":30,\"next\":null}}");
    }

    @Test
    void aSnapshotDoesNotChangeWhileTheSweepGoesOn() {
        var rack = new Rack(Jobs.withPositions("counts: 0-70", 2), 2, 1, shot -> Verdict.PASS);
        var snapshots = new ArrayList<SweepSnapshot>();
        rack.afterEachResult = () -> snapshots.add(((SweepReport) rack.planner.report()).sweep());
        rack.finish();
        assertThat(snapshots.get(0).lanes().get(0).measurements().get(69)).isEqualTo(Measurement.PENDING);
        assertThat(snapshots
                        .get(snapshots.size() - 1)
                        .lanes()
                        .get(0)
                        .measurements()
                        .get(69)
                        .tally()
                        .runs())
                .isEqualTo(10);
    }
}
