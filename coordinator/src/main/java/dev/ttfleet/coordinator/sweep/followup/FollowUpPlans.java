package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.FollowUps.FollowUp;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Escalations;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.Reductions;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import dev.ttfleet.coordinator.sweep.patch.UnifiedPatches;
import dev.ttfleet.coordinator.sweep.spec.EscalationsReader;
import dev.ttfleet.coordinator.sweep.spec.ReductionsReader;
import dev.ttfleet.coordinator.sweep.spec.SectionReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the jobs that go on from a sweep: {@code replay}, {@code minimize} and {@code escalate}. */
final class FollowUpPlans {
    private static final int REPLAY_RUNS = 50;
    private static final int MOST_RUNS = 100_000;

    private final SweepPlan stored;
    private final StoredSweep sweep;
    private final Value options;
    private final Sources sources;

    FollowUpPlans(SweepPlan stored, StoredSweep sweep, Value options, Sources sources) {
        this.stored = stored;
        this.sweep = sweep;
        this.options = options;
        this.sources = sources;
    }

    FollowUp<SweepPlan> plan(String action) {
        return switch (action) {
            case "replay" -> replay();
            case "minimize" -> minimize();
            case "escalate" -> escalate();
            default ->
                throw new BadInputException("a sweep has no follow-up called " + action + "; "
                        + Nearest.hint(action, List.of("replay", "minimize", "escalate")));
        };
    }

    private FollowUp<SweepPlan> replay() {
        options.only("point", "runs", "board");
        ChosenPoint point = ChosenPoint.in(sweep, options);
        Optional<String> board = options.optional("board").map(it -> point.checkedBoard(it));
        Focus focus = new Focus(
                Focus.Action.REPLAY,
                point.plainSeries(),
                point.plainCount(),
                point.arch(),
                point.symptom().orElse(null),
                board.map(List::of).orElse(point.boards()),
                board.isPresent() || point.confined(),
                sweep.sickBoards(),
                options.optional("runs").map(it -> it.integer(1, MOST_RUNS)).orElse(REPLAY_RUNS),
                List.of());
        return new FollowUp<>("replay " + focus.id(), sweep.plan().focused(focus, Reductions.NONE), false);
    }

    private FollowUp<SweepPlan> minimize() {
        options.only("point", "parameters", "patches");
        ChosenPoint point = ChosenPoint.in(sweep, options);
        Symptom symptom = point.symptom()
                .filter(it -> it != Symptom.MASKING)
                .orElseThrow(() -> new BadInputException(point.id()
                        + " causes no failure, so there is nothing to minimize; choose a count of a finding"));
        Function<String, Optional<byte[]>> files =
                path -> sources.read(point.version().tree().source(), path);
        Reductions reductions =
                merged(ReductionsReader.read(options, stored.trial().env(), files));
        if (reductions.equals(Reductions.NONE)) {
            throw new BadInputException(
                    "there is nothing to shrink: declare sweep.minimize in the job file, or give --parameter NAME=VALUES or --patch FILE");
        }
        List<List<Edit>> patches = reductions.patches().stream()
                .map(it -> UnifiedPatches.read(it.text(), files, options))
                .toList();
        Focus focus = new Focus(
                Focus.Action.MINIMIZE,
                point.plainSeries(),
                point.plainCount(),
                point.arch(),
                symptom,
                point.boards(),
                point.confined(),
                sweep.sickBoards(),
                0,
                patches);
        return new FollowUp<>("minimize " + focus.id(), sweep.plan().focused(focus, reductions), false);
    }

    /** A parameter in the request takes the place of the job's own of that name. */
    private Reductions merged(Reductions asked) {
        var parameters = new LinkedHashMap<String, Reductions.Parameter>();
        Stream.concat(stored.reductions().parameters().stream(), asked.parameters().stream())
                .forEach(it -> parameters.put(it.name(), it));
        return new Reductions(
                List.copyOf(parameters.values()),
                Stream.concat(stored.reductions().patches().stream(), asked.patches().stream())
                        .distinct()
                        .toList());
    }

    /** The new job is fed the old one's results, so the steps that have begun must come out exactly as they did. */
    private FollowUp<SweepPlan> escalate() {
        options.only("steps", "max_pairs", "cores");
        if (!sweep.finished()) {
            throw new BadInputException(
                    "only a finished sweep can be escalated, and this one still has points to run or hits to confirm");
        }
        List<Escalation> begun = sweep.escalations();
        Escalations earlier = stored.escalations();
        Escalations asked =
                EscalationsReader.read(options, "steps", sweep.plan().versions(), earlier);
        List<Escalation> possible =
                Stream.of(Escalation.values()).filter(sweep.plan()::allows).toList();
        List<Escalation> added = (asked.steps().isEmpty() ? possible : asked.steps())
                .stream().filter(it -> !begun.contains(it)).toList();
        if (added.isEmpty()) {
            throw new BadInputException("this sweep has already tried "
                    + begun.stream().map(Json::word).collect(Collectors.joining(", "))
                    + "; there is no further step to take");
        }
        List<Escalation> steps = Stream.concat(begun.stream(), added.stream()).toList();
        boolean found = !sweep.findings().isEmpty();
        var wider = new Escalations(
                steps,
                found ? steps.size() : begun.size(),
                (begun.contains(Escalation.PAIRS) ? earlier : asked).pairBudget(),
                (begun.contains(Escalation.CORES) ? earlier : asked).cores(),
                Objects.requireNonNullElse(earlier.seed(), sweep.seed()));
        SectionReader.checkSize(sweep.plan().escalated(wider, false), options);
        return new FollowUp<>(stored.name(), stored.escalated(wider, stored.stopAtFirstFinding() && !found), true);
    }
}
