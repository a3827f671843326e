package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.coordinator.job.Simulation;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.Reductions;
import dev.ttfleet.coordinator.sweep.model.Series;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.patch.UnifiedPatches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parameters and patches of a minimization, numbered in that order, and what each setting of them means. */
public final class Reducer {
    /** So many of a parameter's smaller values are tried at once. */
    private static final int AT_ONCE = 4;

    private final SweepPlan plan;
    private final Focus focus;
    private final List<Reductions.Parameter> parameters;

    /** One reduction turned down from a case that is known to fail. */
    record Step(int reduction, int level) {}

    public Reducer(SweepPlan plan, Focus focus) {
        this.plan = plan;
        this.focus = focus;
        this.parameters = plan.reductions().parameters();
    }

    Variant start() {
        return new Variant(
                Collections.nCopies(parameters.size() + focus.patches().size(), 0), focus.count());
    }

    /** The settings to try next, the largest reduction first: each parameter's smallest, its next, and some in between. */
    List<Step> stepsFrom(Variant variant) {
        var steps = new LinkedHashSet<Step>();
        for (int stride = AT_ONCE - 1; stride >= 0; stride--) {
            for (int reduction = 0; reduction < variant.levels().size(); reduction++) {
                int next = variant.levels().get(reduction) + 1;
                int last = reduction < parameters.size()
                        ? parameters.get(reduction).values().size() - 1
                        : 1;
                if (next <= last) {
                    steps.add(new Step(reduction, next + (last - next) * stride / (AT_ONCE - 1)));
                }
            }
        }
        return List.copyOf(steps);
    }

    String describe(Step step) {
        return step.reduction() < parameters.size()
                ? parameters.get(step.reduction()).name() + "="
                        + parameters.get(step.reduction()).values().get(step.level())
                : plan.reductions()
                        .patches()
                        .get(step.reduction() - parameters.size())
                        .name();
    }

    Map<String, String> values(Variant variant) {
        var values = new LinkedHashMap<String, String>();
        for (int reduction = 0; reduction < parameters.size(); reduction++) {
            values.put(
                    parameters.get(reduction).name(),
                    parameters.get(reduction).values().get(variant.levels().get(reduction)));
        }
        return values;
    }

    List<String> patchNames(Variant variant) {
        return applied(variant)
                .mapToObj(it -> plan.reductions().patches().get(it).name())
                .toList();
    }

    private IntStream applied(Variant variant) {
        return IntStream.range(0, focus.patches().size())
                .filter(it -> variant.levels().get(parameters.size() + it) > 0);
    }

    Trial trial(Variant variant) {
        return plan.trial().withEnv(values(variant));
    }

    /** Empty if a patch changes the hook's own line, or one that another patch changes. */
    Optional<List<Edit>> edits(Variant variant) {
        Series series = focus.series();
        var edits = new ArrayList<>(Injection.edits(
                plan.versions().get(0).hooks(),
                variant.count() == 0 ? series.control() : series.delaysAt(variant.count())));
        applied(variant).forEach(it -> edits.addAll(focus.patches().get(it)));
        return UnifiedPatches.combine(edits);
    }

    /** The case with these values and patches. */
    public Reproducer reproducer(int count, Map<String, String> values, List<String> patches, Simulation simulation) {
        var variant = new Variant(
                Stream.concat(
                                parameters.stream().map(it -> it.values().indexOf(values.get(it.name()))),
                                plan.reductions().patches().stream().map(it -> patches.contains(it.name()) ? 1 : 0))
                        .toList(),
                count);
        return new Reproducer(
                focus.series().id(count),
                focus.arch(),
                simulation,
                plan.versions().get(0),
                trial(variant),
                edits(variant).orElseThrow());
    }
}
