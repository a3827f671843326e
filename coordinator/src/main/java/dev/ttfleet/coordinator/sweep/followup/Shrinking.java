package dev.ttfleet.coordinator.sweep.followup;

import dev.ttfleet.coordinator.sweep.model.Escalation;
import dev.ttfleet.coordinator.sweep.model.Focus;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.Symptom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Shrinks a case in rounds. A round tries its steps in parallel and keeps the longest one that holds. If none does, it
 * looks for the window at nearby counts. Every step is held against the original's rate, so the rate cannot drift.
 */
final class Shrinking {
    private static final int LEAST_RUNS = 30;
    private static final int MOST_RUNS = 200;
    /** A step gets enough runs to expect this many failures. */
    private static final int EXPECTED_FAILURES = 15;

    private static final int NUDGE_RADIUS = 8;
    private static final double DELAY_MATTERS_BELOW = 0.01;
    private static final double RATE_FELL_BELOW = 0.02;

    /** What became of a step. */
    enum Fate {
        KEPT,
        /** It holds, but a longer step was kept. */
        HOLDS,
        RATE_FELL,
        FAILS_WITHOUT_THE_DELAY,
        INVALID,
        CONFLICTS_WITH_THE_HOOK_OR_A_PATCH
    }

    /** A step that has been judged. */
    record Tried(int round, String change, int count, Rate rate, Fate fate) {}

    /** Runs that are still needed. */
    record Need(String name, Variant variant, int runs) {}

    private record Judged(Reducer.Step step, Variant variant, Fate fate) {}

    private final Focus focus;
    private final Symptom symptom;
    private final Reducer reducer;
    private final Samples samples;
    private final List<Tried> history = new ArrayList<>();
    private final Map<String, Need> needs = new LinkedHashMap<>();
    private Variant smallest;
    private int round = 1;
    private boolean exhausted;

    Shrinking(Focus focus, Reducer reducer, Samples samples) {
        this.focus = focus;
        this.symptom = Objects.requireNonNull(focus.symptom());
        this.reducer = reducer;
        this.samples = samples;
        this.smallest = reducer.start();
        advance();
    }

    /** Goes as far as the results allow, and notes what it needs next. */
    void advance() {
        needs.clear();
        Variant start = reducer.start();
        if (!has("try", start, LEAST_RUNS) || !has("try", start, runs())) {
            return;
        }
        if (original().failures() == 0 || !has("try", start.at(0), runs()) || !delayMatters(start)) {
            return;
        }
        while (!exhausted && needs.isEmpty()) {
            playRound();
        }
        if (exhausted && !smallest.equals(start)) {
            // The runs that chose it flatter it, so its rate is measured afresh.
            has("verify", smallest, runs());
        }
    }

    private void playRound() {
        var judged = new ArrayList<Judged>();
        List<Reducer.Step> steps = reducer.stepsFrom(smallest);
        steps.forEach(step ->
                judge(step, smallest.with(step.reduction(), step.level())).ifPresent(judged::add));
        if (needs.isEmpty() && judged.stream().noneMatch(it -> it.fate() == Fate.HOLDS)) {
            for (Judged missed : List.copyOf(judged)) {
                if (missed.fate() == Fate.RATE_FELL
                        && missed.step().level()
                                == smallest.levels().get(missed.step().reduction()) + 1) {
                    nudge(missed.variant())
                            .flatMap(moved -> judge(missed.step(), moved))
                            .ifPresent(judged::add);
                }
            }
        }
        if (!needs.isEmpty()) {
            return;
        }
        Judged kept = judged.stream()
                .filter(it -> it.fate() == Fate.HOLDS)
                .findFirst()
                .orElse(null);
        judged.forEach(it -> history.add(new Tried(
                round,
                reducer.describe(it.step()),
                it.variant().count(),
                rate("try", it.variant()),
                it.equals(kept) ? Fate.KEPT : it.fate())));
        exhausted = kept == null;
        if (kept != null) {
            smallest = kept.variant();
            round++;
        }
    }

    /** Empty while runs are missing. */
    private Optional<Judged> judge(Reducer.Step step, Variant variant) {
        Fate fate;
        if (reducer.edits(variant).isEmpty() || reducer.edits(variant.at(0)).isEmpty()) {
            fate = Fate.CONFLICTS_WITH_THE_HOOK_OR_A_PATCH;
        } else if (!has("try", variant, runs())) {
            return Optional.empty();
        } else if (sample("try", variant).trouble() != null) {
            fate = Fate.INVALID;
        } else if (!holdsItsRate(rate("try", variant))) {
            fate = Fate.RATE_FELL;
        } else if (!has("try", variant.at(0), runs())) {
            return Optional.empty();
        } else {
            fate = delayMatters(variant) ? Fate.HOLDS : Fate.FAILS_WITHOUT_THE_DELAY;
        }
        return Optional.of(new Judged(step, variant, fate));
    }

    /** The nearby count that fails most in a quick look; the nearest among equals. */
    private Optional<Variant> nudge(Variant variant) {
        int stride = focus.series().escalation() == Escalation.COARSE
                ? Math.max(1, variant.count() / (2 * NUDGE_RADIUS))
                : 1;
        List<Variant> nearby = IntStream.rangeClosed(1, NUDGE_RADIUS)
                .flatMap(it -> IntStream.of(-it, it))
                .map(it -> variant.count() + it * stride)
                .filter(it -> it > 0)
                .mapToObj(variant::at)
                .toList();
        boolean ready = true;
        for (Variant moved : nearby) {
            ready &= ask("nudge", moved, sample("nudge", moved).runsDue(runs() / 3, 1));
        }
        return ready
                ? nearby.stream()
                        .filter(it -> rate("nudge", it).failures() > 0)
                        .max(Comparator.comparingDouble(it -> rate("nudge", it).value()))
                : Optional.empty();
    }

    private boolean holdsItsRate(Rate rate) {
        return 2 * rate.value() >= original().value() && original().chanceAbove(rate) >= RATE_FELL_BELOW;
    }

    private boolean delayMatters(Variant variant) {
        return rate("try", variant).chanceAbove(rate("try", variant.at(0))) < DELAY_MATTERS_BELOW;
    }

    private int runs() {
        double rate = original().value();
        return rate == 0
                ? MOST_RUNS
                : (int) Math.min(MOST_RUNS, Math.max(LEAST_RUNS, Math.ceil(EXPECTED_FAILURES / rate)));
    }

    private boolean has(String purpose, Variant variant, int runs) {
        // Drift shows only against undelayed runs that came first.
        return (symptom != Symptom.DRIFT || variant.count() == 0 || has("try", variant.at(0), LEAST_RUNS))
                && ask(purpose, variant, sample(purpose, variant).runsDue(runs));
    }

    private boolean ask(String purpose, Variant variant, int runs) {
        if (runs > 0) {
            needs.put(name(purpose, variant), new Need(name(purpose, variant), variant, runs));
        }
        return runs == 0;
    }

    private String name(String purpose, Variant variant) {
        return focus.id() + "/" + purpose + "/" + variant.name();
    }

    private Sample sample(String purpose, Variant variant) {
        return samples.get(name(purpose, variant));
    }

    private Rate rate(String purpose, Variant variant) {
        return symptom.rate(sample(purpose, variant).tally());
    }

    private Rate original() {
        return rate("try", reducer.start());
    }

    Collection<Need> needs() {
        return needs.values();
    }

    int round() {
        return round;
    }

    MinimizeReport.Standing standing() {
        Variant start = reducer.start();
        Rate fresh = rate("verify", smallest);
        return new MinimizeReport.Standing(
                symptom,
                original(),
                sample("try", start).trouble(),
                delayMatters(start),
                smallest.count(),
                reducer.values(smallest),
                reducer.patchNames(smallest),
                fresh.runs() > 0 ? fresh : rate("try", smallest),
                rate("try", smallest.at(0)),
                List.copyOf(history));
    }
}
