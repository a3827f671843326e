package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

@ExtendWith(SharedFleet.class)
class PagesIT {
    private static final String MARKUP = "<img src=x></script><b>";
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingBrokeAndTextStayedText() {
        int images = browser.all("img").size();
        browser.open("about:blank");
        assertThat(browser.complaints()).isEmpty();
        assertThat(images).isZero();
    }

    private static String url(Fleet fleet, String page) {
        return fleet.variables().get("TTFLEET_SERVER") + "/#" + page;
    }

    private static void visit(Fleet fleet, String page) {
        browser.signIn(url(fleet, page), fleet.variables().get("TTFLEET_TOKEN"));
    }

    private void openReportFile(Fleet fleet, String job) throws IOException {
        String html = fleet.ttfleet("report", job, "--format", "html").exited(0).out();
        browser.open(
                Files.writeString(folder.resolve("report.html"), html).toUri().toString());
    }

    @Test
    void aTokenDecidesWhatCanBeDoneToTheFleet(Fleet fleet) throws IOException {
        String board = fleet.api().boards().get(0).path("id").asText();
        String row = "tr[data-key='" + board + "']";

        browser.signIn(url(fleet, "/fleet"), "ttf_wrong");
        browser.sees(".refusal", "unknown or revoked");

        visit(fleet, "/fleet");
        browser.sees("main", "4 boards on 2 hosts", "alpha", "beta", "simulated", "4 idle");
        browser.click(row + " [aria-label^=Drain]");
        browser.sees(row, "drained");
        // The button has kept the focus through the update.
        browser.press(Keys.ENTER);
        browser.sees(row, "idle", "°C");

        browser.click("[aria-label='Drain host beta']");
        browser.sees(".title", "2 drained");
        browser.click(".title [data-key=drained]");
        assertThat(browser.find("tbody").getText()).contains("beta").doesNotContain("alpha");
        browser.click("[aria-label='Undrain host beta']");
        browser.sees(".title", "0 drained", "4 idle");
        browser.click(".title [data-key=drained]");

        fleet.api().steerBoard(board, "reserve");
        browser.sees(row, "reserved by admin");
        browser.click(row + " [aria-label^=Release]");
        browser.sees(row, "idle");

        browser.click(row + " [aria-label^=Reset]");
        browser.confirm();
        browser.click(row + " .link");
        browser.sees(".dock", "reset of board " + board);

        browser.signIn(
                url(fleet, "/fleet"),
                fleet.ttfleet("token", "create", "pages", "--role", "viewer")
                        .exited(0)
                        .out()
                        .strip());
        browser.sees(row, board);
        assertThat(browser.all(".actions button")).isEmpty();
        fleet.ttfleet("token", "revoke", "pages").exited(0);
        browser.sees(".refusal", "unknown or revoked");
    }

    @Test
    void aJobSaysWhyItWaitsAndCanBeSteered(Fleet fleet) throws IOException {
        String id = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("name", "'" + MARKUP + "'")
                .with("priority", "7")
                .with("boards", "{arch: blackhole}"));
        String row = "tr[data-key='" + id + "']";

        visit(fleet, "/jobs");
        browser.sees(row, MARKUP, "blackhole", "priority 7");
        browser.click(row + " [aria-label^=Pause]");
        browser.sees(row, "paused");
        browser.click(row + " [aria-label^=Resume]");
        browser.sees(row, "Pause");
        browser.click(row + " a");
        browser.sees("h1", MARKUP);
        browser.click("[aria-label^=Cancel]");
        browser.confirm();
        browser.sees(".title", "cancelled");
        assertThat(fleet.api().job(id).state()).isEqualTo("cancelled");

        openReportFile(fleet, id);
        browser.sees("h1", MARKUP);
    }

    @Test
    void heatMapFillsInAndACellOpensItsRunsLogAndDiff(Fleet fleet) throws IOException {
        Path gate = folder.resolve("gate");
        Path test = Files.writeString(folder.resolve("test.sh"), """
                until [ -e '%s' ]; do sleep 0.05; done
                echo '%s'
                if grep -Eq 'define NOP_COUNT +2' kernels/compute.cpp; then echo 'AssertionError: 0.98'; exit 1; fi
                """.formatted(gate, MARKUP));
        String id = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("test", "{command: \"bash '%s'\", runs: 3}".formatted(test))
                .sweepingMath("0-3", "start"));

        visit(fleet, "/jobs/" + id);
        browser.sees(".legend", "pending\n3");
        Files.createFile(gate);
        String kind = fleet.report(id).at("/findings/0/kind").asText();
        browser.sees(".finding", kind, "math at start");
        browser.sees(".legend", "clean\n2", kind + "\n1");

        browser.find(".heat").sendKeys("n", Keys.ENTER);
        browser.sees(".dock", "ttfleet replay " + id + " math:start:2", "3/3", "Fresh");
        browser.sees("[aria-label=Diff]", "+#define NOP_COUNT");
        browser.sees("[aria-label=Log]", MARKUP, "AssertionError");
        browser.press(Keys.ARROW_RIGHT);
        browser.sees(".readout", "math:start:3: no failure in 3 runs");
        browser.sees("[aria-label=Log]", "math:start:3");
        browser.press(Keys.ESCAPE);
        assertThat(browser.all(".dock")).isEmpty();

        openReportFile(fleet, id);
        browser.sees(".title", "reproduced", "Simulated");
        browser.point(".heat .confirmed");
        browser.sees(".dock", "ttfleet replay " + id + " math:start:2");
        browser.sees("[aria-label=Diff]", "+#define NOP_COUNT");
        browser.sees("[aria-label=Log]", MARKUP, "AssertionError");
        assertThat(browser.script("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);

        String background = "return getComputedStyle(document.documentElement).backgroundColor";
        browser.click(".bar button");
        assertThat(browser.script(background)).isEqualTo("rgb(255, 255, 255)");
        browser.click(".bar button");
        assertThat(browser.script(background)).isEqualTo("rgb(20, 23, 28)");
    }

    /** The page bins the first itself, and the coordinator the second. */
    @ParameterizedTest
    @CsvSource({"1000, start, 10", "10000, 'start, a, b, c, d, e', 100"})
    void aCellOfALargeSweepOpensEachOfItsPoints(int counts, String positions, int bin, Fleet fleet) throws IOException {
        String id = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("boards", "{max: 1}")
                .sweepingMath("0-" + counts, positions));
        fleet.awaitJob(id, "a first point", it -> it.progress().done() > 0);
        fleet.api().steer(id, "pause");
        fleet.awaitJob(id, "its units' end", it -> it.message().equals("paused"));

        visit(fleet, "/jobs/" + id + "?open=math:start:" + (bin + 7));
        browser.sees(".heat", "the worst of each " + bin);
        browser.sees(".dock", "ttfleet replay " + id + " math:start:" + (bin + 7));
        browser.click(".counts [data-key='math:start:" + 2 * bin + "']");
        browser.eventually(
                "the diff",
                () -> assertThat(browser.find("[aria-label=Diff]").getText())
                        .containsPattern("\\+#define NOP_COUNT +" + 2 * bin));
        browser.find(".heat").sendKeys(Keys.ARROW_RIGHT);
        browser.sees(".readout", "the worst of " + (2 * bin + 1) + " to " + 3 * bin);

        openReportFile(fleet, id);
        browser.find(".heat").sendKeys(Keys.ENTER);
        browser.sees(".dock", "ttfleet replay " + id + " math:start:");
        assertThat(Files.size(folder.resolve("report.html"))).isLessThan(300_000);
    }

    @Test
    void bisectShowsItsRangeMetricAndTimeline(Fleet fleet) throws IOException {
        var model = Repository.create(folder.resolve("model"));
        for (int n = 0; n < 5; n++) {
            model.write("speed", "speed: " + ((n < 3 ? 600 : 400) + n) + "\n").commit(MARKUP + " " + n);
        }
        String id = fleet.submit(new JobText()
                .with("kind", "bisect")
                .with("source", "{repo: '%s'}".formatted(model.folder()))
                .with("test", "{command: cat speed}")
                .with("bisect", "{good: main~4, bad: main, metric: {pattern: 'speed: (\\d+)', threshold: 500}}"));
        String culprit = fleet.report(id).path("culprit").asText();

        visit(fleet, "/jobs/" + id);
        browser.sees("[data-key=Culprit]", culprit, MARKUP + " 3");
        browser.sees(".range", "4 commits", "first bad: " + culprit.substring(0, 10), "threshold 500");
        int lastGood = browser.all(".plot .good").stream()
                .mapToInt(it -> it.getRect().x)
                .max()
                .orElseThrow();
        assertThat(browser.all(".plot .bad")).isNotEmpty().allMatch(it -> it.getRect().x > lastGood);
        browser.point(".timeline .bad");
        browser.sees("[aria-label=Log]", "speed: 40");

        openReportFile(fleet, id);
        browser.point(".timeline .bad");
        browser.sees("[aria-label=Log]", "speed: 40");
    }

    @Test
    void matrixShowsRatiosAndTheDiffOfAnUnstableOutput(Fleet fleet) throws IOException {
        var bench = Repository.create(folder.resolve("bench"));
        bench.write("bench.sh", """
                echo "latency: $((100 - 20 * FAST))"
                echo "order $((FAST * $$))" > out.txt
                """).commit("Add a benchmark");
        String id = fleet.submit(new JobText()
                .with("kind", "matrix")
                .with("source", "{repo: '%s', ref: main}".formatted(bench.folder()))
                .with("test", "{command: bash bench.sh, runs: 6}")
                .with(
                        "matrix",
                        "{axes: {FAST: [0, 1]}, compare: FAST, outputs: [out.txt],"
                                + " metrics: {latency: {pattern: 'latency: (\\d+)', better: lower}}}"));
        fleet.report(id);

        openReportFile(fleet, id);
        browser.sees("[data-key^=latency]", "0.800", "better");
        assertThat(browser.find(".ratio circle").getRect().x)
                .isLessThan(browser.find(".ratio .band").getRect().x);
        browser.sees(".variants", "FAST=1", "-order", "+order");

        visit(fleet, "/jobs/" + id);
        browser.click(".variants .link");
        browser.sees("[aria-label=Log]", "latency: 80");
    }
}
