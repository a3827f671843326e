package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

class SweepPagesIT extends InBrowser {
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

        assertThat(browser.find(".legend").getText()).doesNotContain("0");

        browser.find(".heat").sendKeys("n", Keys.ENTER);
        browser.sees(".dock", "ttfleet replay " + id + " math:start:2", "3/3", "Fresh");
        browser.sees("[aria-label=Diff]", "+#define NOP_COUNT");
        browser.sees("[aria-label=Log]", MARKUP, "AssertionError");
        browser.press(Keys.ARROW_RIGHT);
        browser.sees(".readout", "math:start:3: no failure in 3 runs");
        browser.sees("[aria-label=Log]", "math:start:3");
        browser.press(Keys.ESCAPE);
        assertThat(browser.all(".dock")).isEmpty();

        browser.click("[aria-label='Save perturb_report.csv']");
        browser.eventually(
                "the saved file",
                () -> assertThat(downloads.resolve("perturb_report.csv"))
                        .content()
                        .contains("math:start:2"));

        String replay = fleet.ttfleet("replay", id, "math:start:2", "-n", 5, "--json")
                .exited(1)
                .json()
                .path("id")
                .asText();
        visit(fleet, "/jobs/" + replay);
        browser.sees("[data-key=Runs]", "math:start:2");
        browser.sees("[aria-label=Diff]", "+#define NOP_COUNT");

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
        assertThat(browser.all(".heat .partial")).isNotEmpty();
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
}
