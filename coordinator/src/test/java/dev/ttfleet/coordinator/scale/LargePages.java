package dev.ttfleet.coordinator.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.json.Json;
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
    private static final int USUAL_HOSTS = 96 / SimulatedRack.BOARDS_PER_HOST;
    private static final int MOST_HOSTS = 1000 / SimulatedRack.BOARDS_PER_HOST;
    private static final Duration UNIT = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String TIMED = """
            const [address, selector] = arguments;
            const frame = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
            return (async () => {
              performance.clearResourceTimings();
              const began = performance.now();
              location.hash = address;
              while (!document.querySelector(selector)) await frame();
              await frame();
              const requests = performance.getEntriesByType("resource");
              return {
                whole: performance.now() - began,
                requests: requests.map((it) => `${it.name.replace(/.*v1/, "")} (${Math.round(it.encodedBodySize / 1000)} kB) `
                  + [it.startTime, it.responseStart, it.responseEnd].map((at) => Math.round(at - began)).join("-")),
              };
            })();
            """;

    private final Chromium browser;
    private final Workshop workshop;
    private final boolean verbose;
    private final Map<String, List<Double>> times = new LinkedHashMap<>();

    private LargePages(Chromium browser, Workshop workshop, boolean verbose) {
        this.verbose = verbose;
        this.browser = browser;
        this.workshop = workshop;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean verbose = List.of(arguments).contains("--verbose");
        try (var browser = new Chromium()) {
            Map<String, Double> tenth = medians(browser, 10, USUAL_HOSTS, verbose);
            Map<String, Double> whole = medians(browser, 1, USUAL_HOSTS, verbose);
            Map<String, Double> crowded = medians(browser, 1, MOST_HOSTS, verbose);
            System.out.println(
                    "| Measure | A tenth | Full size | Holds | Full size on 1,000 boards | Holds |\n|---|---|---|---|---|---|");
            whole.forEach((measure, millis) -> System.out.printf(
                    Locale.ROOT,
                    "| %s | %.0f ms | %s | %s |%n",
                    measure,
                    tenth.get(measure),
                    judged(millis),
                    judged(crowded.get(measure))));
        }
    }

    private static String judged(double millis) {
        return String.format(Locale.ROOT, "%.0f ms | %s", millis, LargeFleet.holds(millis < REACH_MILLIS));
    }

    private static Map<String, Double> medians(Chromium browser, int divisor, int hosts, boolean verbose)
            throws IOException, InterruptedException {
        try (var workshop = new Workshop()) {
            Past.storeJobs(workshop.data, 10_000 / divisor);
            var project = new Project(workshop.folder, 1);
            workshop.start();
            var pages = new LargePages(browser, workshop, verbose);
            var habits = new SimulatedRack.Habits(
                    hosts, SimulatedRack.BOARDS_PER_HOST, 0, UNIT, Duration.ofMillis(100), Long.MAX_VALUE);
            try (var wire = new BusWire(workshop.as("agent"), hosts);
                    var unused = new SimulatedRack(habits, Set.of(), wire)) {
                pages.measure(
                        "/jobs/" + project.sweep(workshop.as("admin"), 1_000_000 / divisor, ""),
                        hosts * SimulatedRack.BOARDS_PER_HOST,
                        1_000_000_000 / divisor);
            }
            Map<String, Double> medians = new LinkedHashMap<>();
            pages.times.forEach((measure, all) ->
                    medians.put(measure, all.stream().sorted().toList().get(all.size() / 2)));
            return medians;
        }
    }

    private void measure(String sweep, int boards, long logBytes) throws IOException {
        Server admin = workshop.as("admin");
        browser.open(admin.url());
        browser.script(
                "document.querySelector('#token').value = arguments[0]; document.querySelector('form button').click()",
                admin.token().text());
        // The wait for every baseline warms the coordinator and the browser, and brings the report to its full size.
        Optional<AttemptView> attempt = Optional.empty();
        for (long began = System.nanoTime(); attempt.isEmpty() || baselines(admin, sweep) < boards; ) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IOException("the sweep did not get past its baselines");
            }
            visitAll(admin, sweep);
            attempt = admin.list("/api/v1" + sweep + "/attempts?limit=3000", AttemptView[].class).stream()
                    .filter(it -> it.unit() != null && it.unit().contains(":p"))
                    .findFirst();
        }
        Past.writeLog(workshop.data, attempt.get().id(), logBytes);
        String point = sweep + "?open=" + attempt.get().unit().split("/", -1)[0];
        times.clear();
        String opened = ".dock:has(.counts):has(.diff):has([aria-label=Log] pre)";
        visit("The first point to be opened since the coordinator's start, timed once", point, opened);
        for (int time = 0; time < TIMES; time++) {
            visitAll(admin, sweep);
            visit("One of its points: its neighbours, its diff and its long log", point, opened);
        }
        browser.open("about:blank");
    }

    private static int baselines(Server admin, String sweep) throws IOException {
        return Json.read(admin.bytes("/api/v1" + sweep + "/report?format=overview"), JsonNode.class)
                .path("baselines")
                .size();
    }

    private void visitAll(Server admin, String sweep) throws IOException {
        long began = System.nanoTime();
        admin.bytes("/metrics");
        note("One scrape of /metrics", (System.nanoTime() - began) / 1e6);
        visit("The list of jobs", "/jobs", ".jobs");
        visit("The fleet's page", "/fleet", ".boards, .empty");
        visit("A running sweep's page", sweep, ".heat");
    }

    private void visit(String measure, String address, String selector) throws IOException {
        JsonNode timed = browser.script(TIMED, address, selector);
        note(measure, timed.get("whole").asDouble());
        if (verbose) {
            System.err.println(address + ": " + timed.get("whole").asInt() + " ms " + timed.get("requests"));
        }
    }

    private void note(String measure, double millis) {
        times.computeIfAbsent(measure, it -> new ArrayList<>()).add(millis);
    }
}
