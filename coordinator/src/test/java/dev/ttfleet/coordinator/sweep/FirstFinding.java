package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import dev.ttfleet.coordinator.sweep.model.Tally;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How soon a default sweep confirms a finding, beside one count after another. {@code bench/first-finding} prints it. */
final class FirstFinding {
    private static final int POSITIONS = 19;
    private static final int TOP = 100;

    private static final SweepPlan PLAN = Jobs.withPositions("counts: 0-" + TOP, POSITIONS);

    /** The counts at which one position fails, and how. */
    record Window(List<Integer> counts, double rate, Verdict verdict) {
        static Window band(int from, int to, double rate, Verdict verdict) {
            return new Window(IntStream.rangeClosed(from, to).boxed().toList(), rate, verdict);
        }

        static Window spikes(Verdict verdict, Integer... counts) {
            return new Window(List.of(counts), 1, verdict);
        }

        Rack.Silicon at(int position) {
            String series = "math:p" + position;
            return shot -> shot.fails(counts.stream().anyMatch(it -> shot.at(series, it, it)) ? rate : 0, verdict);
        }

        String name() {
            return Json.word(verdict) + " at " + Counts.write(counts)
                    + (rate < 1 ? ", in " + Rate.percent(rate) + " of runs" : "");
        }
    }

    /** As Tenstorrent's bug reports give them, whichever filler they needed. */
    static final List<Window> REPORTED = List.of(
            Window.band(5, 100, 1, Verdict.MISMATCH),
            Window.band(76, 100, 1, Verdict.MISMATCH),
            Window.band(91, 100, 1, Verdict.MISMATCH),
            Window.spikes(Verdict.MISMATCH, 100),
            Window.band(36, 40, 1, Verdict.MISMATCH),
            Window.band(54, 61, 1, Verdict.HANG),
            Window.band(79, 86, 0.1, Verdict.HANG),
            Window.spikes(Verdict.HANG, 6),
            Window.spikes(Verdict.MISMATCH, 30, 33));

    /** Where two of those bugs show under further fillers. */
    private static final List<Window> SIBLINGS = List.of(
            Window.band(80, 87, 0.1, Verdict.HANG),
            Window.spikes(Verdict.MISMATCH, 12),
            Window.spikes(Verdict.MISMATCH, 14),
            Window.spikes(Verdict.MISMATCH, 13, 15));

    /**
     * One window at one position, in seconds on the same boards; NaN where that side finds nothing.
     *
     * @param ourHit until the sweep's first failure
     * @param serialHit until the serial order's first failure, which it has not confirmed
     */
    record Times(double ours, double ourHit, double serial, double serialHit) {}

    private FirstFinding() {}

    static Times trial(Window window, int position, int boards, long seed) {
        var rack = new TimedRack(new Rack(PLAN, boards, seed, window.at(position)));
        double ours = rack.untilFinding().orElse(Double.NaN);
        double hit = serialHit(new Rack(PLAN, 1, ~seed, window.at(position)), boards);
        return new Times(ours, rack.firstHit(), hit + confirming(window, boards, seed), hit);
    }

    /** Each position in turn, from count 0 upwards, each point on the board that is free first. */
    private static double serialHit(Rack rack, int boards) {
        var free = new PriorityQueue<>(Collections.nCopies(boards, 0.0));
        Unit unit = rack.planner.wanted(rack).next();
        double first = Double.POSITIVE_INFINITY;
        for (int point = 0; point < POSITIONS * (TOP + 1) && free.element() < first; point++) {
            String id = "math:p" + point / (TOP + 1) + ":" + point % (TOP + 1);
            Tally tally = Tally.of(rack.run(rack.boards.get(0), unit, id).runs());
            double end = free.remove() + TimedRack.seconds(tally);
            free.add(end);
            first = tally.failures() > 0 ? Math.min(first, end) : first;
        }
        return Double.isInfinite(first) ? Double.NaN : first;
    }

    /** What the planner needs to confirm such a hit on boards with nothing else to do. Tries that fail cost nothing. */
    private static double confirming(Window window, int boards, long seed) {
        SweepPlan onePoint = Jobs.withPositions("counts: " + window.counts().get(0), 1);
        for (var seeds = new SplittableRandom(seed); ; ) {
            var rack = new TimedRack(new Rack(onePoint, boards, seeds.nextLong(), window.at(0)));
            OptionalDouble confirmed = rack.untilFinding();
            if (confirmed.isPresent()) {
                return confirmed.getAsDouble() - rack.firstHit();
            }
        }
    }

    /** At every position; where chance plays a part, several times. */
    private static List<Times> everywhere(Window window, int boards) {
        return IntStream.range(0, POSITIONS * (window.rate() < 1 ? 25 : 1))
                .parallel()
                .mapToObj(it -> trial(window, it % POSITIONS, boards, it))
                .toList();
    }

    /** At every count, and at a position that changes with it. */
    private static List<Times> anywhere(int width, int boards) {
        return IntStream.rangeClosed(1, TOP + 1 - width)
                .parallel()
                .mapToObj(from -> trial(
                        Window.band(from, from + width - 1, 1, Verdict.MISMATCH), from * 7 % POSITIONS, boards, from))
                .toList();
    }

    /** The geometric mean, over the trials in which both sides find the window. */
    static double ratio(List<Times> trials, ToDoubleFunction<Times> serial) {
        return Math.exp(trials.stream()
                .mapToDouble(it -> Math.log(serial.applyAsDouble(it) / it.ours()))
                .filter(Double::isFinite)
                .average()
                .orElseThrow());
    }

    private static double mean(List<List<Times>> shapes, ToDoubleFunction<Times> serial) {
        return Math.exp(shapes.stream()
                .mapToDouble(it -> Math.log(ratio(it, serial)))
                .average()
                .orElseThrow());
    }

    private static void row(String window, List<Times> one, List<Times> eight) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1fx | %.1fx | %.0f s | %.0f s |%n",
                window,
                ratio(one, Times::serial),
                ratio(eight, Times::serial),
                median(eight, Times::ourHit),
                median(eight, it -> it.ours() - it.ourHit()));
    }

    private static double median(List<Times> trials, ToDoubleFunction<Times> seconds) {
        double[] sorted = trials.stream()
                .mapToDouble(seconds)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        return sorted[sorted.length / 2];
    }

    private static void verdict(String setting, List<List<Times>> shapes) {
        List<Times> found = shapes.stream()
                .flatMap(List::stream)
                .filter(it -> !Double.isNaN(it.serial()))
                .toList();
        long missed = found.stream().filter(it -> Double.isNaN(it.ours())).count();
        double ratio = mean(shapes, Times::serial);
        boolean holds = missed == 0;
        System.out.printf(
                Locale.ROOT,
                "| Board time to the first confirmed finding, %s | %.2fx less than the serial order (%.2fx less than its unconfirmed hit); missed %d of %d | Missing none | %s |%n",
                setting,
                ratio,
                mean(shapes, Times::serialHit),
                missed,
                found.size(),
                holds ? "yes" : "no");
    }

    public static void main(String[] arguments) {
        List<Window> all = Stream.concat(REPORTED.stream(), SIBLINGS.stream()).toList();
        List<List<Times>> one = all.stream().map(it -> everywhere(it, 1)).toList();
        List<List<Times>> eight = all.stream().map(it -> everywhere(it, 8)).toList();
        for (int shapes : List.of(REPORTED.size(), all.size())) {
            verdict(shapes + " windows, 1 board", one.subList(0, shapes));
            verdict(shapes + " windows, 8 boards", eight.subList(0, shapes));
        }
        System.out.printf(
                "%n| Window | Serial time / ours, 1 board | 8 boards | There, our first hit | Then its confirmation |%n|---|---|---|---|---|%n");
        for (int shape = 0; shape < all.size(); shape++) {
            row(all.get(shape).name(), one.get(shape), eight.get(shape));
        }
        for (int width : List.of(1, 2, 4, 8)) {
            row("mismatch anywhere, " + width + " wide", anywhere(width, 1), anywhere(width, 8));
        }
    }
}
