package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.coordinator.engine.Engine;
import dev.ttfleet.coordinator.store.Readers;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One size of {@link LargeJob}: three lives of a coordinator on one data folder. */
final class LargeJobRun {
    private static final int HOSTS = 12;
    private static final int CALLS = 10;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Reach FLAT = new Reach("Within 1.25x of a tenth's", (tenth, full) -> full < 1.25 * tenth);
    private static final Reach QUICK = new Reach("Under 200 ms", (tenth, full) -> full < 200);
    private static final Reach SOON = new Reach("Under 10 s", (tenth, full) -> full < 10);

    private final Workshop workshop;
    private final long points;
    private final Project project;
    private final List<Figure> figures = new ArrayList<>();

    /** A target, judged on the values at a tenth and at full size. */
    record Reach(String text, BiPredicate<Double, Double> holds) {}

    record Figure(
            String measure,
            String text,
            double value,
            @Nullable Reach reach) {}

    private interface Condition {
        boolean holds() throws IOException;
    }

    private LargeJobRun(Workshop workshop, long points) throws IOException, InterruptedException {
        this.workshop = workshop;
        this.points = points;
        this.project = new Project(workshop.folder, (int) (points / 50));
    }

    static List<Figure> measure(long points) throws IOException, InterruptedException {
        try (var workshop = new Workshop()) {
            var run = new LargeJobRun(workshop, points);
            run.longPast();
            run.restartAndEnd(run.sweep());
            return run.figures;
        }
    }

    private void longPast() throws IOException, InterruptedException {
        note(
                "Points; commits; stored jobs; one log",
                String.format(Locale.ROOT, "%,d; %,d; %,d; %,d MB", points, points / 50, points / 100, points / 1000));
        Past.storeJobs(workshop.data, points / 100);
        workshop.start();
        Server admin = workshop.as("admin");
        String bisect = "/jobs/" + project.bisect(admin, 0);
        var latencies = new Latencies(admin);
        List<String> pages = List.of(bisect, bisect + "/report?format=json", bisect + "/report?format=md");
        repeat(latencies, pages);
        try (var wire = new BusWire(workshop.as("agent"), 1);
                var rack = new SimulatedRack(
                        SimulatedRack.Habits.instant(1, Long.MAX_VALUE), project.badCommits(), wire)) {
            Duration cpu = workshop.cpu();
            await(() -> status(bisect).state().ended());
            note(
                    "The bisect: probes; the coordinator's CPU for each",
                    String.format(
                            Locale.ROOT,
                            "%d; %d ms",
                            rack.tally().results(),
                            workshop.cpu().minus(cpu).toMillis() / rack.tally().results()));
        }
        require(status(bisect), project.culprit().substring(0, 7));
        time("The bisect's status and reports", latencies, pages);
        time("The lists of jobs, and an old job", latencies, List.of("/jobs", "/jobs?open=true", "/jobs/1"));
        long bytes = Past.writeLog(workshop.data, status(bisect).id() + ".1", points * 1000);
        time(
                "The log as its page shows it, and its end",
                latencies,
                List.of(
                        bisect + "/logs?attempt=1&max_bytes=60000",
                        bisect + "/attempts/1/log?offset=" + (bytes - 10_000)));
        workshop.kill();
    }

    /** Runs all but a 200th of the sweep, as fast as the engine can, and ends with a crash. */
    private String sweep() throws IOException, InterruptedException {
        long most = points - points / 200;
        workshop.startWithRack(HOSTS, most);
        Server admin = workshop.as("admin");
        String job = "/jobs/" + project.sweep(admin, points, "");
        var latencies = new Latencies(admin);
        await(() -> status(job).progress().done() >= points / 20);
        List<String> pages = pagesOf(job, "baseline");
        Duration cpu = workshop.cpu();
        long began = System.nanoTime();
        long first = status(job).progress().done();
        for (int round = 0; round < 3 || status(job).progress().done() < most; round++) {
            for (String page : pages) {
                latencies.get(page);
            }
            long polled = System.nanoTime();
            await(() ->
                    System.nanoTime() - polled > 1e9 || status(job).progress().done() >= most);
        }
        double micros = workshop.cpu().minus(cpu).toNanos() / 1e3 / (most - first);
        keep(new Figure(
                "CPU for each of the sweep's results", String.format(Locale.ROOT, "%.0f µs", micros), micros, FLAT));
        double wall = (System.nanoTime() - began) / 1e3 / (most - first);
        keep(new Figure("Time for each", String.format(Locale.ROOT, "%.0f µs", wall), wall, FLAT));
        add("Status, while it runs at that rate", latencies, pages.subList(0, 2));
        add("Its pages, meanwhile", latencies, pages.subList(2, pages.size()));
        note("Peak resident memory", String.format(Locale.ROOT, "%d MB", workshop.peakMegabytes()));
        workshop.kill();
        return job;
    }

    private void restartAndEnd(String job) throws IOException, InterruptedException {
        double seconds = workshop.start().toMillis() / 1e3;
        if (status(job).progress().done() < points - points / 200) {
            throw new IllegalStateException("results were lost in the restart: " + status(job));
        }
        keep(new Figure(
                "From start to serving, after a crash at 99.5%",
                String.format(Locale.ROOT, "%.1f s", seconds), seconds, SOON));
        try (var wire = new BusWire(workshop.as("agent"), HOSTS);
                var rack = new SimulatedRack(SimulatedRack.Habits.instant(HOSTS, Long.MAX_VALUE), Set.of(), wire)) {
            await(() -> rack.tally().results() > 0 && status(job).state().ended());
        }
        require(status(job), "math");
        long ended = System.nanoTime();
        try (var readers = new Readers(Engine.databaseIn(workshop.data))) {
            await(() -> readers.read(store -> store.jobs().notClosed().isEmpty()));
        }
        note(
                "Storing its reports, beside the deciding thread",
                String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - ended) / 1e9));
        time(
                "Status and pages, once it has ended",
                new Latencies(workshop.as("admin")),
                pagesOf(job, Evidence.FAILING_POINT));
        note(
                "The database",
                String.format(Locale.ROOT, "%,d MB", Files.size(Engine.databaseIn(workshop.data)) / 1_000_000));
        escalate(job);
    }

    /** The new job starts with all of the sweep's results. */
    private void escalate(String job) throws IOException, InterruptedException {
        Server admin = workshop.as("admin");
        var asking = new FutureTask<>(() -> admin.post(
                "/api/v1" + job + "/follow-ups/escalate", Map.of("steps", List.of("coarse")), JobStatus.class));
        long began = System.nanoTime();
        new Thread(asking).start();
        var latencies = new Latencies(admin);
        List<String> pages = List.of(job, "/jobs");
        do {
            repeat(latencies, pages);
            Thread.sleep(POLL.toMillis());
        } while (!asking.isDone());
        note("Submitting an escalation of it", String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - began) / 1e9));
        add("Status, meanwhile", latencies, pages);
        try {
            if (asking.get().progress().done() < points) {
                throw new IllegalStateException("the escalation lacks results: " + asking.get());
            }
        } catch (ExecutionException e) {
            throw new IOException("the escalation was refused", e);
        }
    }

    /** The first two are what {@code ttfleet status} and {@code ttfleet jobs} call. */
    private List<String> pagesOf(String job, String unit) {
        String middle = "&after=" + points / 2 + "&limit=200";
        return List.of(
                job,
                "/jobs",
                job + "/report?format=overview",
                job + "/report?format=md",
                job + "/report?format=overview" + middle,
                job + "/report?format=json" + middle,
                job + "/logs?unit=" + unit);
    }

    private JobStatus status(String job) throws IOException {
        return workshop.as("admin").get("/api/v1" + job, JobStatus.class);
    }

    private static void require(JobStatus job, String answer) {
        if (job.state() != JobState.FINISHED || !(job.message() + job.progress().findings()).contains(answer)) {
            throw new IllegalStateException("the job did not find " + answer + ": " + job);
        }
    }

    private void time(String measure, Latencies latencies, List<String> paths) throws IOException {
        repeat(latencies, paths);
        add(measure, latencies, paths);
    }

    private static void repeat(Latencies latencies, List<String> paths) throws IOException {
        for (int call = 0; call < CALLS * paths.size(); call++) {
            latencies.get(paths.get(call % paths.size()));
        }
    }

    private void add(String measure, Latencies latencies, List<String> paths) {
        keep(new Figure(measure + ": median; slowest", latencies.describe(paths), latencies.slowest(paths), QUICK));
        paths.stream()
                .filter(path -> latencies.slowest(List.of(path)) >= 100)
                .forEach(path -> System.err.println(
                        "Slow at " + points + " points: " + path + ": " + latencies.describe(List.of(path))));
    }

    private void note(String measure, String text) {
        keep(new Figure(measure, text, 0, null));
    }

    private void keep(Figure figure) {
        figures.add(figure);
        System.err.println("At " + points + " points: " + figure.measure() + ": " + figure.text());
    }

    private static void await(Condition condition) throws IOException, InterruptedException {
        for (long began = System.nanoTime(); !condition.holds(); Thread.sleep(POLL.toMillis())) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IllegalStateException("the coordinator made no progress");
            }
        }
    }
}
