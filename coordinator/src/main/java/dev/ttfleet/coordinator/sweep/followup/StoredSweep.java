package dev.ttfleet.coordinator.sweep.followup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.sweep.discover.SiteSearch;
import dev.ttfleet.coordinator.sweep.model.Delays;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.PointId;
import dev.ttfleet.coordinator.sweep.model.SuiteSnapshot;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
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
            @Nullable PlainRow compiled,
            @Nullable String test,
            int kernels) {}

    private record KernelsRow(String arch, String test) {}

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
            int errors,
            int drifts) {
        Tally tally() {
            return new Tally(runs, mismatches, nans, hangs, errors, drifts);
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
            @Nullable Smallest smallest,
            List<KernelsRow> kernels) {}

    private final SweepPlan plan;
    private final FollowUps.Results results;
    private final Head head;

    /** In a suite, what the ids of the chosen finding or kernels start with. Empty otherwise. */
    private final String prefix;

    private final String suiteArch;

    /** Of a suite it is only the test that {@code point} belongs to, or else the first finding's. */
    StoredSweep(SweepPlan stored, FollowUps.Results results, Optional<String> point) {
        this.results = results;
        try (InputStream report = results.report().get()) {
            head = Json.mapper().readValue(report, Head.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (stored.suite() == null) {
            plan = SiteSearch.resolve(stored, results.answers().apply(""));
            prefix = "";
            suiteArch = "";
            return;
        }
        String id = point.or(() -> head.findings().stream().findFirst().map(FindingRow::point))
                .orElse("")
                .strip();
        prefix = id.substring(0, id.indexOf('@') + 1);
        Optional<FindingRow> finding = head.findings().stream()
                .filter(it -> !prefix.isEmpty() && it.point().startsWith(prefix))
                .findFirst();
        int group = finding.map(FindingRow::kernels)
                .orElseGet(() -> IntStream.range(0, head.kernels().size())
                        .filter(it -> SuiteSnapshot.Group.prefix(it).equals(prefix))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException(
                                (id.isEmpty() ? "this suite has no finding" : "this suite has no point " + id)
                                        + "; its report and its page give the ids, such as k0@math:start:37")));
        String own = SuiteSnapshot.Group.prefix(group);
        var answers = new LinkedHashMap<String, String>();
        results.answers().apply(own).forEach((key, answer) -> answers.put(key.substring(own.length()), answer));
        Trial trial = stored.trial()
                .narrowed(
                        List.of(finding.map(FindingRow::test)
                                .orElse(head.kernels().get(group).test())),
                        stored.trial().timeout());
        plan = SiteSearch.resolve(
                stored.ofTest(trial, stored.versions().get(0).hooks(), stored.counts(), Delays.COMPILED), answers);
        suiteArch = head.kernels().get(group).arch();
    }

    /** A point's id as the chosen test's own sweep would have it. */
    String withinTest(String id) {
        return id.strip().substring(prefix.length());
    }

    SweepPlan plan() {
        return plan;
    }

    long seed() {
        return results.seed();
    }

    List<FindingRow> findings() {
        return head.findings().stream()
                .filter(it -> it.point().startsWith(prefix))
                .toList();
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
        if (!prefix.isEmpty()) {
            return plan.counts().stream()
                    .map(it -> new PointRow(series + ":" + it, suiteArch, null, null, 0, 0, 0, 0, 0, 0))
                    .toList();
        }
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
