package dev.ttfleet.coordinator.api;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times the pages in Chromium, from a change of the address until the browser has painted what was asked for. */
public final class PagesBenchmark {
    private static final int REACH_MILLIS = 200;
    private static final int TIMES = 5;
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

    private PagesBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, Double> whole;
        Map<String, Double> tenth;
        try (var browser = new Chromium()) {
            // The first pass only warms the JVM and the browser.
measure(browser, 10);
tenth = measure(browser, 10);
            whole = measure(browser, 1);
        }
        whole.forEach((measure, millis) -> System.out.printf(
                "| %s | %.0f ms; %.0f ms at a tenth | Under %d ms | %s |%n",
                measure, millis, tenth.get(measure), REACH_MILLIS, millis < REACH_MILLIS ? "holds" : "FALLS SHORT"));
    }

    private static Map<String, Double> measure(Chromium browser, int divisor) throws IOException {
        Path data = Files.createTempDirectory("ttfleet-pages-");
        Map<String, List<Double>> times = new LinkedHashMap<>();
        try (var lab = new LargeLab(data, 125 / divisor, 10_000 / divisor, 1_000_000 / divisor)) {
            String sweep = "/jobs/" + lab.sweep;
            var pages = new LinkedHashMap<String, List<String>>();
            pages.put("The fleet's page, 1,000 boards", List.of("/fleet", ".boards"));
            pages.put("The list of jobs, 10,000 jobs", List.of("/jobs", ".jobs"));
            pages.put("A running sweep's page, 1,000,000 points", List.of(sweep, ".heat"));
            pages.put(
                    "One of its points, with its neighbours, its diff and a log of 200 MB",
                    List.of(
                            sweep + "?open=" + lab.pointWithLog(200_000_000 / divisor),
                            ".dock:has(.counts):has(.diff):has([aria-label=Log] pre)"));
            browser.open(lab.url);
            browser.script(
                    "document.querySelector('#token').value = 'any'; document.querySelector('form button').click()");
            for (int time = 0; time < TIMES; time++) {
                for (Map.Entry<String, List<String>> page : pages.entrySet()) {
                    times.computeIfAbsent(page.getKey(), it -> new ArrayList<>())
                            .add(browser.script(TIMED, page.getValue().toArray())
                                    .asDouble());
                }
            }
            browser.open("about:blank");
            for (int time = 0; time < TIMES; time++) {
                long began = System.nanoTime();
                lab.scrape();
                times.computeIfAbsent(
                                "Making the boards' and jobs' series for a scrape, 1,000 boards",
                                it -> new ArrayList<>())
                        .add((System.nanoTime() - began) / 1e6);
            }
        } finally {
            Folders.delete(data);
        }
        Map<String, Double> medians = new LinkedHashMap<>();
        times.forEach((measure, all) ->
                medians.put(measure, all.stream().sorted().toList().get(TIMES / 2)));
        return medians;
    }
}
