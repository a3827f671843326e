package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FollowUpPagesIT extends InBrowser {
    private static final String LOG = "[aria-label=Log]";

    /** A sweep of two actors at counts 1 and 2, whose test fails while the condition holds. */
    private JobText sweep(String condition, int runs) throws IOException {
        Repository op = Repository.create(folder.resolve("op"))
                .write("compute.cpp", "void kernel_main() {}\n")
                .write("reader.cpp", "void kernel_main() {}\n")
                .write("test.sh", """
    #!/usr/bin/env bash
    math=$(<compute.cpp) reader=$(<reader.cpp) folder='%s'
    %s || exit 0
    echo 'AssertionError: 0.9871'
    exit 1
    """.formatted(folder, condition));
        op.commit("Add the op");
        return JobText.sweep(op)
                .without("build")
                .with("test", "{command: ./test.sh, runs: " + runs + "}")
                .with("sweep", "{counts: 1-2, actors: {math: {file: compute.cpp}, reader: {file: reader.cpp}}}");
    }

    @Test
    void cleanSweepSaysWhatItRulesOutAndIsEscalated(Fleet fleet) throws IOException {
        String clean = fleet.submit(sweep("[[ $math == *'.rept 2'* && $reader == *'.rept 1'* ]]", 1));
        fleet.report(clean);
        visit(fleet, "/jobs/" + clean);
        browser.sees(
                "[data-key='What the runs rule out']",
                "4 clean points",
                "95% of runs or more",
                "Not tried",
                "two actors at once");
        browser.click("[data-key='escalate pairs']");
        browser.sees(".facts", "Follows");
        String wider = fleet.api().job("last").id();
        fleet.report(wider);

        browser.open(url(fleet, "/jobs/" + wider + "?open=reader:start:1"));
        browser.sees(LOG, "reader:start:1/", "in job " + clean);
        assertThat(browser.find(LOG).getText()).doesNotContain("+math");
        assertThat(fleet.ttfleet("logs", wider, "--point", "reader:start:1")
                        .exited(0)
                        .out())
                .contains("reader:start:1/")
                .doesNotContain("+math");
        browser.open(url(fleet, "/jobs/" + clean));
        browser.sees("[data-key=Follow-ups]", wider, "reproduced");
    }

    @Test
    void reportOfAnEscalationHoldsTheLogOfAnInheritedFinding(Fleet fleet) throws IOException {
        String first = fleet.submit(sweep("[[ $reader == *'.rept 1'* && $math != *.rept* ]]", 1));
        fleet.report(first);
        openReportFile(
                fleet,
                fleet.ttfleet("escalate", first, "pairs", "--json")
                        .exited(1)
                        .json()
                        .path("id")
                        .asText());
        browser.click(".finding .link");
        browser.sees(LOG, "reader:start:1/", "AssertionError");
    }

    @Test
    void pytestsFailedRunOpensWithItsOwnOutputAndItsTraceback(Fleet fleet) throws IOException {
        Path test = Files.writeString(folder.resolve("test_op.py"), """
   import itertools
   RUNS = itertools.count(1)
   def test_op():
       run = next(RUNS)
       print(f"output of run {run}\\n" * 200)
       assert run == 1 or ".rept 2" not in open("compute.cpp").read()
   """);
        String id = fleet.submit(sweep("false", 1)
                .with(
                        "test",
                        "{command: '%s -m pytest -s -p no:cacheprovider %s', runs: 10}"
                                .formatted(Prerequisite.pythonWithPytest(), test))
                .with("sweep", "{counts: '2', actors: {math: {file: compute.cpp}}}")
                .with("boards", "{max: 1}"));
        fleet.report(id);
        visit(fleet, "/jobs/" + id + "?open=math:start:2");
        browser.sees(LOG, "output of run 2");
        assertThat(browser.find(LOG + " pre").getDomProperty("textContent"))
                .contains("AssertionError")
                .doesNotContain("output of run 1\n");
        assertThat(browser.all("[data-key='escalate pairs']")).isEmpty();
    }

    @Test
    void failedBuildOfASweepIsOneClickAway(Fleet fleet) throws IOException {
        String id = fleet.submit(sweep("false", 1).with("build", "{command: 'echo no compiler; false'}"));
        fleet.awaitJob(id, "its end", JobReply::ended);
        visit(fleet, "/jobs/" + id);
        browser.click("[data-key='Failed builds'] .link");
        browser.sees(LOG, "no compiler");
    }

    @Test
    void findingOpensAtItsFailedRunAndIsFollowedUp(Fleet fleet) throws IOException {
        // Each run prints 200 long lines, and the second delayed run of a unit is the first to fail.
        String id = fleet.submit(sweep("""
    seq -f "line %0400g" 200
    [[ -e $folder/always ]] || { [[ $math == *'.rept 2'* ]] && echo >>"$folder/runs" && (($(wc -l <"$folder/runs") > 1)); }""", 3));
        fleet.report(id);
        visit(fleet, "/jobs/last?open=math:start:2");
        browser.sees(LOG, "AssertionError: 0.9871", "run 2: ", "are left out");
        assertThat(browser.address()).endsWith("/jobs/" + id + "?open=math:start:2");
        browser.click(LOG + " p button");
        browser.eventually(
                "the whole run",
                () -> assertThat(browser.find(LOG + " pre").getDomProperty("textContent"))
                        .contains("0060\n")
                        .doesNotContain("left out"));
        browser.click(LOG + " option:nth-child(2)");
        browser.eventually(
                "the first run",
                () -> assertThat(browser.find(LOG + " pre").getDomProperty("textContent"))
                        .contains("run 1: pass")
                        .doesNotContain("AssertionError"));

        browser.click("[data-key='delay.patch']");
        browser.eventually(
                "the patch",
                () -> assertThat(downloads.resolve("delay.patch")).content().contains(".rept 2"));
        browser.click("[data-key='reproduce.sh']");
        // Chromium keeps a script under another name until its user agrees.
        browser.eventually(
                "the script",
                () -> assertThat(Folders.children(downloads))
                        .anySatisfy(it -> assertThat(it).content().contains("./test.sh")));
        browser.click("[data-key=replay]");
        browser.sees("h1", "replay math:start:2");
        fleet.api().steer("last", "cancel");

        Files.createFile(folder.resolve("always"));
        browser.open(url(fleet, "/jobs/" + id + "?open=math:start:2"));
        browser.click("[data-key=minimize]");
        browser.answer("WIDTH=8,4");
        browser.sees("h1", "minimize math:start:2");
        fleet.report(fleet.api().job("last").id());
        browser.sees("main", "nothing reproduced", "With no delay");
        assertThat(browser.find("main").getText()).doesNotContain("Smallest");

        // Only live delays on the real stack find cures.
        visit(fleet, "/fleet");
        browser.sees("h1", "Fleet");
        browser.rewrite(
                "/report",
                "(it) => ({...it, findings: [{...it.findings[0], explanation: ['A second delay cures it.']}]})");
        browser.open(url(fleet, "/jobs/" + id));
        browser.sees(".explanation", "A second delay cures it.");

        openReportFile(fleet, id);
        browser.point(".heat .confirmed");
        browser.sees(LOG, "a part of attempt");
        assertThat(browser.find(LOG).getDomProperty("textContent")).contains("AssertionError: 0.9871");
    }

    @Test
    void maskingPointIsCountedOnceAndItsPanesLoadAgainAfterACut(Fleet fleet) throws IOException {
        String id = fleet.submit(sweep("[[ $math != *'.rept 2'* ]]", 8));
        fleet.report(id);
        visit(fleet, "/jobs/" + id);
        browser.sees(".legend", "masking\n1");
        assertThat(browser.all(".legend b").stream()
                        .mapToInt(it -> Integer.parseInt(it.getText()))
                        .sum())
                .isEqualTo(4);

        browser.script(
                "const real = fetch; window.cut = true; window.fetch = (url, options) => cut && /log|diff/.test(url) ? Promise.reject(new TypeError()) : real(url, options)");
        browser.point(".heat .confirmed");
        browser.sees(LOG, "does not answer");
        browser.sees("[aria-label=Diff]", "does not answer");
        browser.script("cut = false");
        browser.sees(LOG, "run 1: pass");
        browser.sees("[aria-label=Diff]", ".rept 2");
    }
}
