package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.plan.SweepPlan;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How often the real planner errs, and how soon it finds, on simulated boards. {@code bench/sweep-odds} prints it. */
final class Odds {
    private static final int POSITIONS = 19;
    private static final int BOARDS = 8;
    private static final double FLAKY = 0.05;
    private static final SweepPlan WHOLE = plan("counts: 0-100", POSITIONS);
    private static final SweepPlan STOPPING = plan("stop: first-finding", POSITIONS);

    /** A window as Tenstorrent's bug reports give it. */
    record Shape(String name, List<Integer> counts, double rate, Verdict verdict) {
        static Shape band(int from, int to, double rate, Verdict verdict) {
            return new Shape(
                    from + "-" + to, IntStream.rangeClosed(from, to).boxed().toList(), rate, verdict);
        }
    }

    static final List<Shape> SHAPES = List.of(
            new Shape("30 and 33", List.of(30, 33), 1, Verdict.MISMATCH),
            Shape.band(5, 100, 1, Verdict.MISMATCH),
            Shape.band(54, 61, 1, Verdict.HANG),
            Shape.band(76, 100, 1, Verdict.MISMATCH),
            Shape.band(91, 100, 1, Verdict.MISMATCH),
            Shape.band(100, 100, 1, Verdict.MISMATCH),
            Shape.band(79, 86, 0.1, Verdict.HANG),
            Shape.band(6, 6, 1, Verdict.HANG),
            Shape.band(36, 40, 1, Verdict.MISMATCH));

    private Odds() {}

    private static SweepPlan plan(String keys, int positions) {
        return Jobs.manual(keys + ", actors: {math: {file: compute.cpp, positions: "
                + IntStream.range(0, positions).mapToObj(it -> "p" + it).toList() + "}}");
    }

    private static Rack swept(SweepPlan plan, int boards, long seed, Rack.Silicon silicon) {
        var rack = new Rack(plan, boards, seed, silicon);
        rack.inLockstep = true;
        rack.finish();
        return rack;
    }

    /** Of so many sweeps of 1,900 points with a flaky baseline and no race, those that report a finding. */
    static long falseFindings(int sweeps) {
        return LongStream.range(0, sweeps)
                .parallel()
                .filter(seed -> !swept(WHOLE, BOARDS, seed, shot -> shot.fails(FLAKY))
                        .findings()
                        .isEmpty())
                .count();
    }

    /** Of so many such sweeps with one count that fails half the time, those that find it and nothing else. */
    static long windowsFound(int sweeps) {
        return LongStream.range(sweeps, 2L * sweeps)
                .parallel()
                .filter(seed -> {
                    String series = "math:p" + seed % POSITIONS;
                    int count = 1 + new SplittableRandom(~seed).nextInt(100);
                    List<String> findings = swept(
                                    WHOLE,
                                    BOARDS,
                                    seed,
                                    shot -> shot.fails(shot.at(series, count, count) ? 0.5 : FLAKY))
                            .findings();
                    return findings.equals(List.of(series + " mismatch " + count));
                })
                .count();
    }

    /**
     * The units that one count after another takes to its first hit, over those that the planner takes to a confirmed
     * finding; 0 if the planner finds nothing.
     */
    static double speedUp(Shape shape, int position) {
        Rack rack = swept(
                STOPPING,
                1,
                position,
                shot -> shot.fails(
                        shape.counts().stream().anyMatch(it -> shot.at("math:p" + position, it, it)) ? shape.rate() : 0,
                        shape.verdict()));
        return rack.findings().isEmpty()
                ? 0
                : (101.0 * position + shape.counts().get(0) + 1) / rack.observations.size();
    }

    private static void firstFindings() {
        double logs = 0;
        for (Shape shape : SHAPES) {
            double[] found = IntStream.range(0, POSITIONS)
                    .mapToDouble(it -> speedUp(shape, it))
                    .filter(it -> it > 0)
                    .toArray();
            double log = Arrays.stream(found).map(Math::log).average().orElse(0);
            System.out.printf(
                    "window %-9s %-8s rate %.1f: found at %d of %d positions, serial time / ours = %.1f%n",
                    shape.name(), Json.word(shape.verdict()), shape.rate(), found.length, POSITIONS, Math.exp(log));
            logs += log;
        }
        System.out.printf("geometric mean of serial time / ours: %.1f%n", Math.exp(logs / SHAPES.size()));
    }

    private static void scale(int positions) {
        SweepPlan plan = plan("counts: 1-1000", positions);
        long began = System.nanoTime();
        Rack rack = swept(plan, 64, 1, shot -> Verdict.PASS);
        double running = secondsSince(began);
        began = System.nanoTime();
        rack.observations.forEach(new SweepKind().planner(plan, 1)::observe);
        double replaying = secondsSince(began);
        began = System.nanoTime();
        int length = rack.report("md").length();
        System.out.printf(
                "%d points: %.0f microseconds a point, the simulation included; %.1f s to take all results again; %.2f s for %d characters of Markdown%n",
                plan.points(), 1e6 * running / (double) plan.points(), replaying, secondsSince(began), length);
    }

    private static double secondsSince(long nanos) {
        return (double) (System.nanoTime() - nanos) / 1e9;
    }

    public static void main(String[] arguments) {
        int sweeps = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        System.out.printf("no race: %d of %d sweeps report a finding%n", falseFindings(sweeps), sweeps);
        System.out.printf(
                "one count fails half the time: %d of %d sweeps find exactly that%n", windowsFound(sweeps), sweeps);
        firstFindings();
        scale(100);
        scale(1000);
    }
}
