package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.contract.Contract;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Real pytest and git, with a stand-in for ttnn whose kernels are compiled points. */
class SuiteIT extends InBrowser {
    private static final String KERNEL = "void kernel_main() {\n    cb_push_back(0, 1);\n}\n";
    private static final String RACY = "tests/test_ops.py::test_op[racy-" + MARKUP + "]";
    private static final String TESTS = """
   import pytest, ttnn

   @pytest.mark.parametrize("name, label", [("racy", "%s"), ("sound", "x" * 400)])
   def test_op(name, label):
       assert len(ttnn.op(name).to_numpy()) == 5

   def test_skips():
       pytest.skip("needs two chips")

   def test_fails():
       assert 1 == 2, "never right"
   """.formatted(MARKUP);

    private Repository op;
    private Bash bash;

    @BeforeEach
    void commitSuite(Fleet fleet) throws IOException {
        op = UntilizeStory.repository(folder.resolve("op"));
        op.write("ttnn.py", Resource.text(SuiteIT.class, "suite/ttnn.py"))
                .write("tests/test_ops.py", TESTS)
                .write("tests/known-races.txt", "")
                .write(".gitignore", "generated/\n__pycache__/\n.pytest_cache/\n")
                .write("tests/test_broken.py", "import no_such_module\n")
                .write("tests/test_absent.py", "import pytest\npytest.importorskip('no_such_module')\n")
                .write("kernels/reader_racy.cpp", KERNEL)
                .write("kernels/reader_sound.cpp", KERNEL)
                .write(".ttfleet.yaml", "sweep: {counts: [10, 100]}\ntest: {runs: 1}\n")
                .commit("Add a suite");
        var variables = new HashMap<>(fleet.variables());
        variables.putAll(Map.of(
                "PATH",
                Path.of("..").toRealPath() + ":" + System.getenv("PATH"),
                "TTFLEET_LIB",
                System.getenv("TTFLEET_LIB"),
                "RUNNER_TEMP",
                folder.toString(),
                "GITHUB_STEP_SUMMARY",
                folder.resolve("summary.md").toString(),
                "PYTHON",
                Prerequisite.pythonWithPytest(),
                "SUITE",
                "tests",
                "BUILD",
                "true"));
        bash = new Bash(folder, variables);
    }

    /** Runs the example workflow's sweep and its summary, and returns the sweep's exit code. */
    private String workflow(String base) throws IOException {
        List<String> scripts = Yaml.read(
                        Files.readAllBytes(Path.of("../examples/github-actions/nightly-sweep.yml")),
                        "nightly-sweep.yml")
                .section("jobs")
                .section("sweep")
                .required("steps")
                .list()
                .stream()
                .flatMap(it -> it.optional("run").stream())
                .map(Value::text)
                .toList();
        assertThat(scripts).noneMatch(it -> it.contains("${{"));
        String sweep = scripts.get(0).strip().replace("-- pytest", "-- \"$PYTHON\" -m pytest -x");
        return bash.out("cd op; BASE=" + base + "; code=0\n" + sweep + " >&2 || code=$?\n" + scripts.get(2)
                        + "\necho $code")
                .strip()
                .replaceFirst("(?s).*\n", "");
    }

    private JsonNode report() throws IOException {
        JsonNode report = Json.read(Files.readAllBytes(folder.resolve("sweep/perturb_report.json")), JsonNode.class);
        Contract.assertReport(report);
        Contract.assertReport(
                Json.read(Files.readAllBytes(folder.resolve("sweep/perturb_overview.json")), JsonNode.class));
        return report;
    }

    @Test
    void aNightFindsADriftWhichIsShownReproducedAndThenKnown(Fleet fleet) throws IOException {
        assertThat(workflow("")).isEqualTo("1");

        JsonNode report = report();
        String job = report.get("id").asText();
        assertThat(Reports.findings(report))
                .containsExactly("reader reader_racy.cpp:kernel_main:cb_push_back drift [100]");
        assertThat(report.at("/findings/0/tests/0").asText()).isEqualTo(RACY);
        assertThat(report.get("tests").findValuesAsText("outcome"))
                .containsExactly("skipped", "fails-undelayed", "fails-undelayed", "finding", "clean", "skipped");
        assertThat(Files.readString(folder.resolve("summary.md")))
                .contains("needs two chips", "never right", "2 of 2 sites passed at 2 of 2 counts");
        assertThat(Files.readString(folder.resolve("sweep/perturb_report.xml"))).contains("tests=\"6\" failures=\"1\"");

        visit(fleet, "/jobs/" + job);
        browser.sees("main", RACY, "needs two chips");
        browser.click("tr.test .link");
        browser.sees("main", "Tests with these kernels", "reader_racy.cpp:kernel_main:cb_push_back");
        browser.point(".heat path.confirmed");
        browser.sees(".dock", ".rept 100", "ttfleet replay " + job + " f0@", "output ");
        browser.click("[data-key='delay.patch']");
        browser.eventually(
                "the patch",
                () -> assertThat(downloads.resolve("delay.patch")).content().contains(".rept 100"));
        browser.press(Keys.ESCAPE);
        browser.point(".heat .cell.clean .box");
        browser.sees(".dock", "no failure in 1 run", ".rept 10");
        openReportFile(fleet, job);
        browser.click("tr.finding .link");
        browser.sees(".dock", RACY, ".rept 100");

        fleet.ttfleet(
                        "replay",
                        job,
                        "--runs",
                        "8",
                        "--export",
                        folder.resolve("reproducer").toString())
                .exited(1);
        assertThat(bash.out("cd op; RUNS=2 ../reproducer/reproduce.sh || echo exit $?; git status --porcelain")
                        .strip())
                .contains("1 passed")
                .endsWith("2 of 2 runs failed.\nexit 1");

        op.write("tests/known-races.txt", report.at("/findings/0/id").asText() + "\r\n")
                .commit("Note the race");
        assertThat(workflow("")).isEqualTo("0");
        assertThat(report().at("/findings/0/known").asBoolean()).isTrue();
        assertThat(report().get("kernels").findValuesAsText("earlier_counts")).contains("2");
    }

    @Test
    void aPullRequestKeepsToItsKernels(Fleet fleet) throws IOException {
        op.write("kernels/reader_sound.cpp", "// Faster.\n" + KERNEL).commit("Change a kernel");

        assertThat(workflow("HEAD~1")).isEqualTo("0");
        assertThat(report().get("tests").findValuesAsText("outcome")).containsSubsequence("unchanged", "clean");

        String job = fleet.submit(JobText.sweep(op)
                .with(
                        "test",
                        "{command: '" + Prerequisite.pythonWithPytest() + " -m pytest tests -k test_op', runs: 1}")
                .with("sweep", "{each: test, counts: 100, changed_since: main~1}"));
        assertThat(fleet.report(job).get("tests").findValuesAsText("outcome"))
                .containsSubsequence("unchanged", "clean");
    }

    @Test
    void aCommandThatIsNotPytestIsRefusedWithTheReason(Fleet fleet) throws IOException {
        String job = fleet.submit(JobText.sweep(op).with("sweep", "{each: test}"));
        assertThat(fleet.report(job).get("message").asText()).contains("listed no test", "needs one pytest process");
    }
}
