package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class PagesIT extends InBrowser {
    @Test
    void aTokenDecidesWhatCanBeDoneToTheFleet(Fleet fleet) throws IOException {
        String board = fleet.api().boardsJson().get(0).path("id").asText();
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
    void whatLiesBelowTheWindowIsDrawnOnceTheUserLooksFurther(Fleet fleet) throws IOException {
        String positions = IntStream.range(0, 60).mapToObj(n -> "p" + n).collect(Collectors.joining(", "));
        String id = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("boards", "{arch: blackhole}")
                .sweepingMath("0-3", positions));
        String lanes = ".lane[data-key]";

        for (Runnable look :
                List.<Runnable>of(() -> browser.script("scrollTo(0, 10)"), () -> browser.press(Keys.END))) {
            visit(fleet, "/fleet");
            browser.sees("h1", "Fleet");
            browser.open(url(fleet, "/jobs/" + id));
            browser.sees(".heat", "p0");
            assertThat(browser.all(lanes)).hasSizeLessThan(60);
            assertThat(browser.script(
                            "return document.querySelector('.heat').getBoundingClientRect().bottom > innerHeight"))
                    .isEqualTo(true);
            look.run();
            browser.sees("main", "p59", "What was swept");
            assertThat(browser.all(lanes)).hasSize(60);
        }
        fleet.api().steer(id, "cancel");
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
