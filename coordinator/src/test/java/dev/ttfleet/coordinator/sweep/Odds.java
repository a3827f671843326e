package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Planner;
import dev.ttfleet.coordinator.sweep.model.Rate;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** How often the real planner errs, and what a result costs it, on simulated boards. {@code bench/sweep-odds} prints it. */
final class Odds {
    private static final int POSITIONS = 19;
    private static final int BOARDS = 8;
    private static final double FLAKY = 0.05;
    private static final double SELDOM = 0.005;
    private static final double RARE = 0.15;
    private static final SweepPlan WHOLE = Jobs.withPositions("counts: 0-100", POSITIONS);

    private Odds() {}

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

    /** Of so many live sweeps of 1,900 points with no race, in which every run fails at one rate, those that report a finding. */
    static long falseLiveFindings(int sweeps, double rate) {
        return LongStream.range(0, sweeps)
                .parallel()
                .filter(seed -> {
                    var jobs = new Jobs();
                    jobs.files.put("r.cpp", "void kernel_main() {\n" + "cb_push_back(0, 1);\n".repeat(5) + "}\n");
                    jobs.files.put("c.cpp", "void kernel_main() {\n" + "cb_wait_front(0, 1);\n".repeat(12) + "}\n");
                    var boards = new LiveBoards(jobs);
                    boards.seed = seed;
                    var random = new SplittableRandom(~seed);
                    Rack rack = boards.rack(
                            "delays: live, actors: {reader: {file: r.cpp}, unpack: {file: c.cpp}}",
                            BOARDS,
                            (delays, live) -> random.nextDouble() < rate ? Verdict.MISMATCH : Verdict.PASS);
                    rack.inLockstep = true;
                    rack.finish();
                    return !rack.findings().isEmpty();
                })
                .count();
    }

    /** On boards that seldom or never fail with no delay. */
    private static void rare(int sweeps, Verdict verdict) {
        SweepPlan plan = Jobs.withPositions("counts: 0-100", 2);
        long wrong = LongStream.range(0, sweeps)
                .parallel()
                .filter(seed -> !swept(plan, BOARDS, seed, shot -> shot.fails(SELDOM, verdict))
                        .findings()
                        .isEmpty())
                .count();
        var resets = new LongAdder();
        long found = LongStream.range(0, sweeps)
                .parallel()
                .filter(seed -> {
                    int count = 1 + new SplittableRandom(~seed).nextInt(100);
                    Rack rack = swept(
                            plan,
                            BOARDS,
                            seed,
                            shot -> shot.fails(shot.at("math:p0", count, count) ? RARE : 0, verdict));
                    resets.add(rack.hangs);
                    return rack.findings().equals(List.of("math:p0 " + Json.word(verdict) + " " + count));
                })
                .count();
        System.out.printf(
                Locale.ROOT,
                "%s in %s of all runs and no race: %d of %d small sweeps report a finding%n",
                Json.word(verdict),
                Rate.percent(SELDOM),
                wrong,
                sweeps);
        System.out.printf(
                Locale.ROOT,
                "%s in %s of one count's runs: %d of %d small sweeps find exactly that, with %.1f resets each%n",
                Json.word(verdict),
                Rate.percent(RARE),
                found,
                sweeps,
                resets.doubleValue() / sweeps);
        System.out.printf(
                Locale.ROOT,
                "%s in %s of 21 counts' runs on every board: %d of %d small sweeps say it is only on some%n",
                Json.word(verdict),
                Rate.percent(FLAKY),
                wronglyConfined(sweeps, verdict),
                sweeps);
    }

    /** Of so many sweeps of a race that is as rare on every board, those that say it shows on some boards only. */
    static long wronglyConfined(int sweeps, Verdict verdict) {
        SweepPlan plan = Jobs.withPositions("counts: 0-40", 1);
        return LongStream.range(0, sweeps)
                .parallel()
                .filter(seed -> swept(
                                plan, BOARDS, seed, shot -> shot.fails(shot.at("math:p0", 10, 30) ? FLAKY : 0, verdict))
                        .findings()
                        .stream()
                        .anyMatch(it -> it.contains("only on")))
                .count();
    }

    private static void scale(int positions, int counts) {
        SweepPlan plan = Jobs.withPositions("counts: 1-" + counts, positions);
        var rack = new Rack(plan, 64, 1, shot -> Verdict.PASS);
        rack.inLockstep = true;
        double running = milliseconds(rack::finish);
        Planner again = new SweepKind().planner(plan, 1);
        double replaying = milliseconds(() -> rack.observations.forEach(again::observe));
        System.out.printf(
                Locale.ROOT,
                "%d positions of %d counts: %.0f microseconds a point, the simulation included; %.0f ms to take all results again; then %.0f ms for a snapshot, %.0f ms for the overview and %.0f ms for Markdown%n",
                positions,
                counts,
                1e3 * running / (double) plan.points(),
                replaying,
                milliseconds(again::report),
                milliseconds(() -> rack.report(again, "overview")),
                milliseconds(() -> rack.report(again, "md")));
    }

    private static double milliseconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (double) (System.nanoTime() - began) / 1e6;
    }

    public static void main(String[] arguments) {
        int sweeps = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        System.out.printf("no race: %d of %d sweeps report a finding%n", falseFindings(sweeps), sweeps);
        System.out.printf(
                "one count fails half the time: %d of %d sweeps find exactly that%n", windowsFound(sweeps), sweeps);

        for (double rate : List.of(FLAKY, SELDOM)) {
            System.out.printf(
                    "live, %s of all runs fail and no race: %d of %d sweeps report a finding%n",
                    Rate.percent(rate), falseLiveFindings(sweeps, rate), sweeps);
        }
        rare(sweeps, Verdict.MISMATCH);
        rare(sweeps, Verdict.HANG);
        scale(100, 1000);
        scale(1000, 1000);
        scale(50, 20_000);
    }
}
