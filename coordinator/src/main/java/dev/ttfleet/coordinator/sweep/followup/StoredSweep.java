package dev.ttfleet.coordinator.sweep.followup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follow-ups need of a sweep's JSON report. */
final class StoredSweep {
    record FindingRow(
            String point,
            String arch,
            Symptom kind,
            List<Integer> counts,
            List<String> onlyOn,
            List<String> shownOn,
            @Nullable PlainRow compiled) {}

    record PlainRow(int count) {}

    record CheckRow(String point, String board, List<Symptom> shown) {}

    record PointRow(
            String id,
            @Nullable String arch,
            @Nullable String board,
            @Nullable String reason,
            int runs,
            int mismatches,
            int nans,
            int hangs,
            int errors) {
        Tally tally() {
            return new Tally(runs, mismatches, nans, hangs, errors);
        }
    }

    /** A minimization's result. */
    record Smallest(int count, Map<String, String> parameters, List<String> patches) {}

    private record BaselineRow(String board, boolean sick) {}

    private record ActorRow(String status) {}

    private record Escalated(List<Escalation> tried) {}

    private record Head(
            List<FindingRow> findings,
            List<CheckRow> confirmations,
            List<BaselineRow> baselines,
            List<ActorRow> actors,
            List<Board> boards,
            @Nullable Escalated escalations,
            @Nullable Smallest smallest) {}

    private final SweepPlan plan;
    private final FollowUps.Results results;
    private final Head head;

    /** {@code plan} has the sites that the sweep found. */
    StoredSweep(SweepPlan plan, FollowUps.Results results) {
        this.plan = plan;
        this.results = results;
        try (InputStream report = results.report().get()) {
            head = Json.mapper().readValue(report, Head.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SweepPlan plan() {
        return plan;
    }

    long seed() {
        return results.seed();
    }

    List<FindingRow> findings() {
        return head.findings();
    }

    List<CheckRow> confirmations() {
        return head.confirmations();
    }

    List<Board> boards() {
        return head.boards();
    }

    List<String> sickBoards() {
        return head.baselines().stream()
                .filter(BaselineRow::sick)
                .map(BaselineRow::board)
                .distinct()
                .toList();
    }

    boolean finished() {
        return !boards().isEmpty()
                && head.actors().stream().noneMatch(it -> it.status().equals("pending"));
    }

    List<Escalation> escalations() {
        return head.escalations() == null ? List.of() : head.escalations().tried();
    }

    Optional<Smallest> smallest() {
        return Optional.ofNullable(head.smallest());
    }

    /** The points of one series, on all architectures. The others are passed over as they are read. */
    List<PointRow> pointsOf(String series) {
        var points = new ArrayList<PointRow>();
        try (JsonParser report = Json.mapper().createParser(results.report().get())) {
            report.nextToken();
            for (String field = report.nextFieldName(); field != null; field = report.nextFieldName()) {
                report.nextToken();
                while (field.equals("points") && report.nextToken() == JsonToken.START_OBJECT) {
                    PointRow point = report.readValueAs(PointRow.class);
                    if (PointId.parse(point.id()).orElseThrow().series().equals(series)) {
                        points.add(point);
                    }
                }
                report.skipChildren();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return points;
    }
}
