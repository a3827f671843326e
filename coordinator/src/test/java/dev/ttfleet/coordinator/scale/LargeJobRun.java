package dev.ttfleet.coordinator.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** One size of {@link LargeJob}: three lives of a coordinator on one data folder. */
final class LargeJobRun {
    private static final int HOSTS = 12;
    private static final int CALLS = 10;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PAGE_POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    /** So many of {@link #pagesOf} are the commands' routes. */
    private static final int STATUSES = 2;

    private final Workshop workshop;
    private final long points;
    private final Project project;
    private final Figures figures;

    private interface Condition {
        boolean holds() throws IOException;
    }

    /** The sweep's results so far, and what the coordinator has spent. */
    private record Milestone(long done, Duration cpu, long nanos) {
        double cpuMicrosSince(Milestone earlier) {
            return cpu.minus(earlier.cpu).toNanos() / 1e3 / (done - earlier.done);
        }

        double microsSince(Milestone earlier) {
            return (nanos - earlier.nanos) / 1e3 / (done - earlier.done);
        }
    }

    private LargeJobRun(Workshop workshop, long points) throws IOException, InterruptedException {
        this.workshop = workshop;
        this.points = points;
        this.project = new Project(workshop.folder, (int) (points / 50));
        this.figures = new Figures(points);
    }

    static List<Figures.Figure> measure(long points) throws IOException, InterruptedException {
        try (var workshop = new Workshop()) {
            var run = new LargeJobRun(workshop, points);
            run.longPast();
            String job = run.sweep();
            run.restartAndEnd(job);
            run.escalate(job);
            return run.figures.all();
        }
    }

    private void longPast() throws IOException, InterruptedException {
        figures.note(
                "Points; commits; stored jobs; one log",
                "%,d; %,d; %,d; %,d MB",
                points,
                points / 50,
                points / 100,
                points / 1000);
        Past.storeJobs(workshop.data, points / 100);
        workshop.start();
        Server admin = workshop.as("admin");
        Duration beforeSubmission = workshop.cpu();
        String bisect = "/jobs/" + project.bisect(admin, 0);
        figures.note(
                "CPU for the bisect's submission",
                "%d ms",
                workshop.cpu().minus(beforeSubmission).toMillis());
        var latencies = new Latencies(admin);
        List<String> pages = List.of(bisect, bisect + "/report?format=json", bisect + "/report?format=md");
        repeat(latencies, pages);
        try (var wire = new BusWire(workshop.as("agent"), 1);
                var rack = new SimulatedRack(
                        SimulatedRack.Habits.instant(1, Long.MAX_VALUE), project.badCommits(), wire)) {
            Duration cpu = workshop.cpu();
            watch(latencies, pages, () -> latencies.status(bisect).state().ended());
            figures.judge(
                    "CPU for each of the bisect's results, from a cold start",
                    "%.0f ms",
                    (double) workshop.cpu().minus(cpu).toMillis() / rack.tally().results(),
                    Figures.FLAT);
        }
        JobStatus ended = latencies.status(bisect);
        require(
                ended,
                (ended.message() + ended.progress().findings())
                        .contains(project.culprit().substring(0, 7)));
        time("The bisect's status and reports", latencies, pages);
        time("The lists of jobs, and an old job", latencies, List.of("/jobs", "/jobs?open=true", "/jobs/1"));
        long bytes = Past.writeLog(workshop.data, ended.id() + ".1", points * 1000);
        time(
                "The log as its page shows it, and its end",
                latencies,
                List.of(
                        bisect + "/logs?attempt=1&max_bytes=60000",
                        bisect + "/attempts/1/log?offset=" + (bytes - 10_000)));
        workshop.kill();
    }

    private long beforeTheCrash() {
        return points - points / 200;
    }

    /** Runs all but a 200th of the sweep, as fast as the engine can, and ends with a crash. */
    private String sweep() throws IOException, InterruptedException {
        workshop.startWithRack(HOSTS, beforeTheCrash());
        Server admin = workshop.as("admin");
        String job = "/jobs/" + project.sweep(admin, points, "");
        List<String> pages = pagesOf(job, "baseline");
        Milestone begun = reach(points / 20, new Latencies(admin), List.of(job));
        var latencies = new Latencies(admin);
        Milestone fifth = reach(points / 5, latencies, pages);
        Milestone twoFifths = reach(2 * points / 5, latencies, pages);
        Milestone fourFifths = reach(4 * points / 5, latencies, pages);
        Milestone last = reach(beforeTheCrash(), latencies, pages);
        figures.judge("CPU for each of the sweep's results", "%.0f µs", last.cpuMicrosSince(begun), Figures.FLAT);
        figures.compare(
                "The same in its second fifth; in its last",
                twoFifths.cpuMicrosSince(fifth),
                last.cpuMicrosSince(fourFifths));
        figures.judge("Time for each", "%.0f µs", last.microsSince(begun), Figures.FLAT);
        figures.routes("Status, while it runs at that rate", latencies, pages.subList(0, STATUSES));
        figures.routes("Its pages, meanwhile", latencies, pages.subList(STATUSES, pages.size()));
        figures.note("Peak resident memory", "%d MB", workshop.peakMegabytes());
        workshop.kill();
        return job;
    }

    /** The job's status is the first of the pages. */
    private Milestone reach(long done, Latencies latencies, List<String> pages)
            throws IOException, InterruptedException {
        String job = pages.get(0);
        watch(latencies, pages, () -> latencies.status(job).progress().done() >= done);
        return new Milestone(latencies.status(job).progress().done(), workshop.cpu(), System.nanoTime());
    }

    private void restartAndEnd(String job) throws IOException, InterruptedException {
        figures.judge(
                "From start to serving, after a crash at 99.5%",
                "%.1f s", workshop.start().toMillis() / 1e3, Figures.SOON);
        Server admin = workshop.as("admin");
        var latencies = new Latencies(admin);
        JobStatus restored = latencies.status(job);
        if (restored.progress().done() < beforeTheCrash()) {
            throw new IllegalStateException("results were lost in the restart: " + restored);
        }
        List<String> pages = pagesOf(job, Evidence.FAILING_POINT);
        repeat(latencies, pages);
        figures.judge(
                "The slowest first call of a route after that", "%.0f ms", latencies.slowestFirst(), Figures.QUICK);
        try (var wire = new BusWire(workshop.as("agent"), HOSTS);
                var unused = new SimulatedRack(SimulatedRack.Habits.instant(HOSTS, Long.MAX_VALUE), Set.of(), wire)) {
            watch(latencies, pages, () -> latencies.status(job).state().ended());
        }
        figures.routes("Status and pages from then to its end", latencies, pages);
        storeReports(job, latencies.afresh(), pages);
        time("Status and pages, once it has ended", latencies.afresh(), pages);
        JsonNode findings = admin.get("/api/v1" + job + "/report?format=overview", JsonNode.class)
                .path("findings");
        require(latencies.status(job), Evidence.isThePlanted(findings));
        figures.note("The database", "%,d MB", Files.size(new DataLayout(workshop.data).database()) / 1_000_000);
    }

    private void storeReports(String job, Latencies latencies, List<String> pages)
            throws IOException, InterruptedException {
        long ended = System.nanoTime();

        watch(
                latencies,
                pages,
                () -> latencies.status(job).state().ended()
                        && Store.reading(
                                new DataLayout(workshop.data),
                                store -> store.jobs().notClosed().isEmpty()));
        figures.note("Storing its reports, beside the deciding thread", "%.1f s", (System.nanoTime() - ended) / 1e9);
        figures.routes("Status and pages, meanwhile", latencies, pages);
    }

    /** The new job starts with all of the sweep's results. */
    private void escalate(String job) throws IOException, InterruptedException {
        Server admin = workshop.as("admin");
        var asking = new FutureTask<>(() -> admin.post(
                "/api/v1" + job + "/follow-ups/escalate", Map.of("steps", List.of("coarse")), JobStatus.class));
        List<String> pages = List.of(job, "/jobs");
        var warming = new Latencies(admin);
        repeat(warming, pages);
        Latencies latencies = warming.afresh();
        long began = System.nanoTime();
        new Thread(asking).start();
        do {
            repeat(latencies, pages);
            Thread.sleep(POLL.toMillis());
        } while (!asking.isDone());
        figures.note("Submitting an escalation of it", "%.1f s", (System.nanoTime() - began) / 1e9);
        figures.routes("Status, meanwhile", latencies, pages);
        try {
            if (asking.get().progress().done() < points) {
                throw new IllegalStateException("the escalation lacks results: " + asking.get());
            }
        } catch (ExecutionException e) {
            throw new IOException("the escalation was refused", e);
        }
    }

    private List<String> pagesOf(String job, String unit) {
        String middle = "&after=" + points / 2 + "&limit=200";
        return List.of(
                job,
                "/jobs",
                job + "/report?format=overview",
                job + "/report?format=md",
                job + "/report?format=overview" + middle,
                job + "/report?format=json" + middle,
                job + "/diff?point=" + Evidence.FAILING_POINT,
                job + "/logs?unit=" + unit);
    }

    private static void require(JobStatus job, boolean found) {
        if (job.state() != JobState.FINISHED || !found) {
            throw new IllegalStateException("the job missed its planted answer: " + job);
        }
    }

    private void time(String measure, Latencies latencies, List<String> paths) throws IOException {
        repeat(latencies, paths);
        figures.routes(measure, latencies, paths);
    }

    private static void repeat(Latencies latencies, List<String> paths) throws IOException {
        for (int call = 0; call < CALLS * paths.size(); call++) {
            latencies.get(paths.get(call % paths.size()));
        }
    }

    /** Waits for a condition, and visits the pages at once and then as often as a browser does. */
    private static void watch(Latencies latencies, List<String> pages, Condition over)
            throws IOException, InterruptedException {
        long began = System.nanoTime();
        for (long due = began; System.nanoTime() - began < PATIENCE.toNanos(); Thread.sleep(POLL.toMillis())) {
            if (System.nanoTime() - due >= 0) {
                for (String page : pages) {
                    latencies.get(page);
                }
                due = System.nanoTime() + PAGE_POLL.toNanos();
            }
            if (over.holds()) {
                return;
            }
        }
        throw new IllegalStateException("the coordinator made no progress");
    }
}
