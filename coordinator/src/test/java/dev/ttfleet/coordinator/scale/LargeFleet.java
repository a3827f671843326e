package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.JobState;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** How busy a real coordinator keeps a large simulated fleet, and what that costs it. See bench/README.md. */
public final class LargeFleet {
    private static final Duration UNIT = Duration.ofSeconds(10);
    private static final Duration BUILD = Duration.ofSeconds(3);
    private static final int WARM_UP_SECONDS = 150;
    private static final int SCRAPE_SECONDS = 15;

    private LargeFleet() {}

    public static void main(String[] given) throws IOException, InterruptedException {
        boolean guests = List.of(given).contains("--guests");
        int[] arguments = Stream.of(given)
                .filter(it -> !it.equals("--guests"))
                .mapToInt(Integer::parseInt)
                .toArray();
        int boardsEach = guests ? 1 : SimulatedRack.BOARDS_PER_HOST;
        int hosts = (arguments.length > 0 ? arguments[0] : 1000) / boardsEach;
        int seconds = arguments.length > 1 ? arguments[1] : 60;
        int warmUp = arguments.length > 2 ? arguments[2] : WARM_UP_SECONDS;
        try (var workshop = new Workshop()) {
            var project = new Project(workshop.folder, 2000);
            if (guests) {
                workshop.useHttps();
            }
            workshop.start();
            var habits = new SimulatedRack.Habits(hosts, boardsEach, hosts / 5, UNIT, BUILD, Long.MAX_VALUE);
            try (var wire = guests
                            ? new BridgeWire(workshop.as("agent"), hosts)
                            : new BusWire(workshop.as("agent"), hosts);
                    var rack = new SimulatedRack(habits, project.badCommits(), wire)) {
                measure(workshop, project, rack, warmUp, seconds, guests ? 1 : 0.5);
            }
        }
    }

    private static void measure(
            Workshop workshop, Project project, SimulatedRack rack, int warmUp, int seconds, double mostCores)
            throws IOException, InterruptedException {
        Server ada = workshop.newUser("ada");
        String watched = "/jobs/" + project.sweep(ada, 100_000, "");
        project.sweep(workshop.newUser("ben"), 100_000, "arch: wormhole");
        List<String> pages = List.of("/jobs", "/boards", watched, watched + "/report?format=overview");
        Duration cpuAtFirst = workshop.cpu();
        project.bisect(workshop.newUser("di"), 1000);
        watch(new Latencies(ada), pages, warmUp);

        var latencies = new Latencies(ada);
        SimulatedRack.Tally before = rack.tally();
        Duration cpuBefore = workshop.cpu();
        project.bisect(workshop.newUser("cy"), 0);
        watch(latencies, pages, seconds / 3);
        project.sweep(ada, 100_000, "max: " + rack.habits.hosts() * rack.habits.boardsEach() / 4);
        watch(latencies, pages, seconds - seconds / 3);
        SimulatedRack.Tally after = rack.tally();
        Duration cpuAfter = workshop.cpu();
        requireHealth(ada, rack);

        double nanos = (double) (after.nanos() - before.nanos());
        int boards = rack.habits.hosts() * rack.habits.boardsEach();
        double busy = 100.0 * (after.busyNanos() - before.busyNanos()) / nanos / boards;
        double cores = cpuAfter.minus(cpuBefore).toNanos() / nanos;
        long megabytes = workshop.peakMegabytes();
        System.out.printf(
                Locale.ROOT,
                """
                | %,d boards on %d hosts, for %d s | Measured | Target | Holds |
                |---|---|---|---|
                | Boards busy | %.2f%% | 99%% | %s |
                | The coordinator's CPU | %.2f of a core | Under %.1f | %s |
                | The same in the %d s before, while the JVM compiles | %.2f of a core | | |
                | Its peak resident memory | %d MB | Under 1,000 MB | %s |
                | Results, sync calls and batches of logs a second | %.0f, %.0f and %.0f | | |
                | The slowest page: median; slowest call | %s | | |
                """,
                boards,
                rack.habits.hosts(),
                seconds,
                busy,
                holds(busy >= 99),
                cores,
                mostCores,
                holds(cores < mostCores),
                warmUp,
                cpuBefore.minus(cpuAtFirst).toMillis() / 1e3 / warmUp,
                megabytes,
                holds(megabytes < 1000),
                (after.results() - before.results()) * 1e9 / nanos,
                (after.syncs() - before.syncs()) * 1e9 / nanos,
                (after.logs() - before.logs()) * 1e9 / nanos,
                latencies.describe(pages));
    }

    /** One sweep fills every board, so the figures alone would not show a job that failed or starved, or a refused log. */
    private static void requireHealth(Server user, SimulatedRack rack) throws IOException {
        for (JobStatus job : user.list("/api/v1/jobs", JobStatus[].class)) {
            boolean working = job.state() == JobState.RUNNING && (job.progress().done() > 0 || job.running() > 0);
            if (!working && job.state() != JobState.FINISHED) {
                throw new IllegalStateException("a job is not being served: " + job);
            }
        }
        if (rack.logsLost.sum() > 0) {
            throw new IllegalStateException(rack.logsLost + " batches of logs were not stored");
        }
    }

    static String holds(boolean reached) {
        return reached ? "yes" : "no";
    }

    private static void watch(Latencies latencies, List<String> pages, int seconds)
            throws IOException, InterruptedException {
        long began = System.nanoTime();
        for (int second = 1; second <= seconds; second++) {
            for (String page : pages) {
                latencies.get(page);
            }
            if (second % SCRAPE_SECONDS == 1) {
                latencies.get("/metrics");
            }
            TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
        }
    }
}
