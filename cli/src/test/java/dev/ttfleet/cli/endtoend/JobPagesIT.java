package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class JobPagesIT extends InBrowser {
    private Repository history(int commits) throws IOException {
        var repository = Repository.create(folder.resolve("history"));
        for (int n = 0; n < commits; n++) {
            repository.write("n", n + "\n").commit("Change " + n);
        }
        return repository;
    }

    private static JobText job(String kind, Repository source) {
        return new JobText().with("kind", kind).with("source", "{repo: '%s'}".formatted(source.folder()));
    }

    @Test
    void jobIsRunAgainFromItsFileAndARefusalMarksItsLine(Fleet fleet) throws IOException {
        String id = fleet.submit(job("matrix", history(1))
                .with("build", "{command: 'echo no compiler; false'}")
                .with("test", "{command: 'true'}")
                .with("matrix", "{axes: {A: [1]}}"));
        fleet.awaitJob(id, "its end", JobReply::ended);
        visit(fleet, "/jobs/" + id);
        browser.click("[data-key='Failed builds'] .link");
        browser.sees("[aria-label=Log]", "no compiler");

        browser.click(".again");
        browser.eventually("its file", () -> browser.find("textarea").sendKeys("nmae: x\n"));
        browser.click(".submit button");
        browser.sees(".refusal", "nmae");
        browser.sees(".refused", "6");
        browser.find("textarea").sendKeys(Keys.BACK_SPACE.toString().repeat(8) + "name: '" + MARKUP + "'\n");
        browser.click(".submit button");
        browser.sees("h1", MARKUP);

        String other =
                fleet.ttfleet("token", "create", "colleague").exited(0).out().strip();
        browser.signIn(url(fleet, "/new/" + id), other);
        browser.sees(".alerts", "only its writer or an admin");
    }

    @Test
    void flakyBisectHasOneAnswerAndIsFoundByItsCulpritAndDate(Fleet fleet) throws IOException {
        // Every tenth run fails anywhere, and all but every tenth from the third commit on.
        Path test = Files.writeString(folder.resolve("test.sh"), """
    n=$(<n); echo >>'%1$s'/runs$n; tenth=$(($(wc -l <'%1$s'/runs$n) %% 10 == 2))
    ((n < 2 ? !tenth : tenth))
    """.formatted(folder));
        String id = fleet.submit(job("bisect", history(4))
                .with("test", "{command: \"bash '%s'\"}".formatted(test))
                .with("bisect", "{good: main~3, bad: main, flaky: true}"));
        JsonNode report = fleet.report(id);
        String culprit = report.path("culprit").asText();
        JsonNode verdicts = report.at("/ranges/0/verdicts");
        assertThat(report.path("probes"))
                .anyMatch(it -> it.path("failures").asInt() > 0
                        && verdicts.path(it.path("commit").asText()).asText().equals("good"));

        visit(fleet, "/jobs");
        browser.eventually(
                "the search",
                () -> browser.find("[type=search]")
                        .sendKeys(culprit + " "
                                + LocalDate.now(ZoneId.of("Asia/Kolkata")).getYear() + "-"));
        browser.eventually("one job", () -> assertThat(browser.all("tbody tr")).hasSize(1));
        browser.rewrite("/report", "(it) => ({...it, stages: [...it.stages, {...it.stages[0], outcome: null}]})");
        browser.click("tr[data-key='" + id + "'] a");
        browser.sees("[data-key=Stages]", "stopped");
        int firstBad = browser.all(".range .mark.bad").stream()
                .mapToInt(it -> it.getRect().x)
                .min()
                .orElseThrow();
        assertThat(browser.all(".range .mark.good")).isNotEmpty().allMatch(it -> it.getRect().x < firstBad - 20);

        browser.script("history.back()");
        browser.eventually(
                "the same search",
                () -> assertThat(browser.find("[type=search]").getDomProperty("value"))
                        .startsWith(culprit));
        browser.find("[type=search]").sendKeys(" 1999-");
        browser.sees(".empty", "No job has all of these words");
    }

    @Test
    void matrixPutsWorseCellsFirstAndOpensTheRunThatIsClicked(Fleet fleet) throws IOException {
        Repository source = history(1);
        String compared = fleet.submit(
                job("matrix", source)
                        .with("test", "{command: 'echo latency: $((100 + NEW * SLOW))', runs: 6}")
                        .with(
                                "matrix",
                                "{axes: {SLOW: [0, 50], NEW: [0, 1]}, compare: NEW, metrics: {latency: {pattern: 'latency: (\\d+)', better: lower}}}"));
        fleet.report(compared);
        visit(fleet, "/jobs/" + compared);
        browser.sees("[data-key^=latency] tbody tr", "SLOW=50", "worse");
        browser.sees("[data-key=Cells] tbody tr", "SLOW=50", "NEW=1", "worse");
        browser.click(".buttons [data-key=same]");
        assertThat(browser.find("[data-key=Cells] tbody").getText())
                .contains("SLOW=0")
                .doesNotContain("SLOW=50");

        String plain = fleet.submit(job("matrix", source)
                .with("boards", "{max: 1}")
                .with(
                        "test",
                        "{command: 'echo >>%1$s; echo this is $(wc -l <%1$s).', runs: 20}"
                                .formatted(folder.resolve("count")))
                .with("matrix", "{axes: {A: [1]}}"));
        fleet.report(plain);
        browser.open(url(fleet, "/jobs/" + plain));
        browser.sees(".facts", plain);
        browser.click("[data-key=Cells] .link");
        browser.click("[aria-label='Log of run 4']");
        browser.sees("[aria-label=Log] pre", "this is 4.");
        assertThat(browser.find("[aria-label=Log] pre").getText()).doesNotContain("this is 1.");
    }

    @Test
    void linkToAPointScrollsToIt(Fleet fleet) throws IOException {
        String positions = IntStream.range(0, 90).mapToObj(n -> "p" + n).collect(Collectors.joining(", "));
        String id = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("boards", "{arch: blackhole}")
                .sweepingMath("0-3", positions));
        visit(fleet, "/jobs/" + id + "?open=math:p80:2");
        browser.eventually(
                "the point above its panel",
                () -> assertThat(browser.script("""
    const [cell, dock] = ['.heat .cursor', '.dock'].map((it) => document.querySelector(it).getBoundingClientRect());
    return cell.top > 0 && cell.bottom < dock.top""")).isEqualTo(true));
    }
}
