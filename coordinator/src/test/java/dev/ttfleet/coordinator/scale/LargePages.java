package dev.ttfleet.coordinator.scale;

import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Times the pages in Chromium, from a change of the address until the browser has painted them. See bench/README.md. */
public final class LargePages {
    private static final int REACH_MILLIS = 200;
    private static final int TIMES = 5;
    private static final Duration UNIT = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String TIMED = """
            const [address, selector] = arguments;
            const frame = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
            return (async () => {
              const began = performance.now();
              location.hash = address;
              while (!document.querySelector(selector)) await frame();
              await frame();
              return performance.now() - began;
            })();
            """;

    private final Chromium browser;
    private final Workshop workshop;
    private final Map<String, List<Double>> times = new LinkedHashMap<>();

    private LargePages(Chromium browser, Workshop workshop) {
        this.browser = browser;
        this.workshop = workshop;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (var browser = new Chromium()) {
            Map<String, Double> tenth = medians(browser, 10);
            Map<String, Double> whole = medians(browser, 1);
            System.out.println("| Measure | At a tenth | Measured | Reach | Holds |\n|---|---|---|---|---|");
            whole.forEach((measure, millis) -> System.out.printf(
                    Locale.ROOT,
                    "| %s | %.0f ms | %.0f ms | Under %d ms | %s |%n",
                    measure,
                    tenth.get(measure),
                    millis,
                    REACH_MILLIS,
                    LargeFleet.holds(millis < REACH_MILLIS)));
        }
    }

    private static Map<String, Double> medians(Chromium browser, int divisor) throws IOException, InterruptedException {
        int hosts = 1000 / divisor / SimulatedRack.BOARDS_PER_HOST;
        try (var workshop = new Workshop()) {
            Past.storeJobs(workshop.data, 10_000 / divisor);
            var project = new Project(workshop.folder, 1);
            workshop.start();
            var pages = new LargePages(browser, workshop);
            var habits = new SimulatedRack.Habits(hosts, 0, UNIT, Duration.ofMillis(100), Long.MAX_VALUE);
            try (var wire = new BusWire(workshop.as("agent"), hosts);
                    var unused = new SimulatedRack(habits, Set.of(), wire)) {
                pages.measure(
                        "/jobs/" + project.sweep(workshop.as("admin"), 1_000_000 / divisor, ""), 200_000_000 / divisor);
            }
            Map<String, Double> medians = new LinkedHashMap<>();
            pages.times.forEach((measure, all) ->
                    medians.put(measure, all.stream().sorted().toList().get(all.size() / 2)));
            return medians;
        }
    }

    private void measure(String sweep, long logBytes) throws IOException {
        Server admin = workshop.as("admin");
        browser.open(admin.url());
        browser.script(
                "document.querySelector('#token').value = arguments[0]; document.querySelector('form button').click()",
                admin.token().text());
        // The wait for the baselines warms the coordinator and the browser.
        Optional<AttemptView> attempt = Optional.empty();
        for (long began = System.nanoTime(); attempt.isEmpty(); ) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IOException("no point of the sweep started");
            }
            visitAll(admin, sweep);
            attempt = admin.list("/api/v1" + sweep + "/attempts?limit=3000", AttemptView[].class).stream()
                    .filter(it -> it.unit() != null && it.unit().contains(":p"))
                    .findFirst();
        }
        Past.writeLog(workshop.data, attempt.get().id(), logBytes);
        String point = sweep + "?open=" + attempt.get().unit().split("/", -1)[0];
        times.clear();
        for (int time = 0; time < TIMES; time++) {
            visitAll(admin, sweep);
            visit(
                    "One of its points: its neighbours, its diff and a log of 200 MB",
                    point,
                    ".dock:has(.counts):has(.diff):has([aria-label=Log] pre)");
        }
        browser.open("about:blank");
    }

    private void visitAll(Server admin, String sweep) throws IOException {
        long began = System.nanoTime();
        admin.bytes("/metrics");
        note("One scrape of /metrics, 1,000 boards", (System.nanoTime() - began) / 1e6);
        visit("The list of jobs, 10,000 jobs", "/jobs", ".jobs");
        visit("The fleet's page, 1,000 boards", "/fleet", ".boards, .empty");
        visit("A running sweep's page, 1,000,000 points", sweep, ".heat");
    }

    private void visit(String measure, String address, String selector) throws IOException {
        note(measure, browser.script(TIMED, address, selector).asDouble());
    }

    private void note(String measure, double millis) {
        times.computeIfAbsent(measure, it -> new ArrayList<>()).add(millis);
    }
}
