package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.contract.Contract;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bisects that follow a failed nightly run, with real git, pytest and gh. */
class MorningIT extends InBrowser {
    private static final Path SCRIPT =
            Path.of("../examples/github-artefact").toAbsolutePath().normalize();

    private final List<String> commits = new ArrayList<>();
    private Repository op;

    /** Commit n has the file n. */
    private void history(int size, IntFunction<Map<String, String>> files) throws IOException {
        op = Repository.create(folder.resolve("op"));
        for (int n = 0; n < size; n++) {
            op.write("n", n + "\n").write(".gitignore", "build/\n__pycache__/\n.pytest_cache/\nignored.sh\n");
            for (Map.Entry<String, String> file : files.apply(n).entrySet()) {
                op.write(file.getKey(), file.getValue());
            }
            commits.add(op.commit("Change " + n + " " + MARKUP));
        }
    }

    private Bash bash(Fleet fleet, Map<String, String> more) throws IOException {
        var variables = new HashMap<>(fleet.variables());
        variables.putAll(more);
        variables.putAll(Map.of(
                "PATH",
                Path.of("..").toRealPath() + ":" + System.getenv("PATH"),
                "TTFLEET_LIB",
                System.getenv("TTFLEET_LIB"),
                "RUNNER_TEMP",
                folder.toString(),
                "GITHUB_STEP_SUMMARY",
                folder.resolve("summary.md").toString()));
        return new Bash(folder, variables);
    }

    private JsonNode bisect(Fleet fleet, String flags) throws IOException {
        bash(fleet, Map.of())
                .out("cd op; ttfleet bisect -l ../bisect -g " + commits.get(0) + " " + flags + " || [ $? = 1 ]");
        return report();
    }

    private JsonNode report() throws IOException {
        JsonNode report = Json.read(Files.readAllBytes(folder.resolve("bisect/bisect_report.json")), JsonNode.class);
        Contract.assertReport(report);
        return report;
    }

    @Test
    void theWorkflowGoesFromAFailedNightlyToEveryCulprit(Fleet fleet) throws IOException {
        String python = Prerequisite.pythonWithPytest();
        String tests = """
   import os, pytest
   N = int(open("n").read())
   class TestOps:
       @pytest.mark.parametrize("shape", ["a.b/c::d", "x" * 400])
       def test_wrong(self, shape): assert N < 3
   def test_crashes(): N < 5 or os.abort()
   def test_old(): assert False
   def test_sound(): pass
   """;
        history(
                8,
                n -> n < 6
                        ? Map.of("tests/test_ops.py", tests, "tests/test_late.py", "def test_late(): pass\n")
                        : Map.of(
                                "tests/test_late.py",
                                "def test_late(): pass\nraise ValueError\n",
                                "tests/test_added.py",
                                "def test_added(): assert False\n"));
        bash(fleet, Map.of())
                .out(
                        "cd op; " + python
                                + " -m pytest tests --continue-on-collection-errors -k 'not crashes' --junitxml ../nightly.xml || true");
        try (var github = new MockGitHub()) {
            github.run(commits.get(0), "schedule", "success", "report.xml", Map.of());
            int run = github.run(
                    commits.get(7),
                    "schedule",
                    "failure",
                    "report.xml",
                    Map.of(
                            "test-reports-1",
                            Files.readString(folder.resolve("nightly.xml")),
                            "test-reports-2",
                            "<testsuite><testcase classname='tests.test_ops' name='test_crashes'><error/></testcase></testsuite>"));
            var variables = new HashMap<>(github.variables());
            variables.putAll(Map.of(
                    "RUN",
                    "" + run,
                    "WORKFLOW",
                    "1",
                    "BAD",
                    commits.get(7),
                    "REPORTS",
                    "test-reports-*",
                    "COMMAND",
                    python + " -m pytest -x tests",
                    "BUILD",
                    "true"));
            for (Value step : Yaml.read(
                            Files.readAllBytes(Path.of("../examples/github-actions/nightly-bisect.yml")),
                            "nightly-bisect.yml")
                    .section("jobs")
                    .section("bisect")
                    .required("steps")
                    .list()) {
                String script = step.optional("run")
                        .filter(it ->
                                !step.optional("if").map(Value::text).orElse("").equals("cancelled()"))
                        .map(Value::text)
                        .orElse("");
                assertThat(script).doesNotContain("${{");
                bash(fleet, variables).out("cd op\n" + script);
            }

            assertThat(github.posted).singleElement().asString().contains("3 commits broke 4 tests", "Already broken");
        }
        JsonNode report = report();
        assertThat(report.get("tests")
                        .valueStream()
                        .map(it -> it.get("id").asText().replaceFirst("\\[.*", "") + " "
                                + it.get("outcome").asText() + " "
                                + commits.indexOf(it.get("culprit").asText())))
                .containsExactlyInAnyOrder(
                        "tests/test_ops.py::TestOps::test_wrong found 3",
                        "tests/test_ops.py::TestOps::test_wrong found 3",
                        "tests/test_ops.py::test_crashes found 5",
                        "tests/test_late.py found 6",
                        "tests/test_ops.py::test_old already-broken -1",
                        "tests/test_added.py::test_added new -1");
        assertThat(Files.readString(folder.resolve("summary.md"))).contains("Change 5");

        visit(fleet, "/jobs/" + report.get("id").asText());
        browser.sees("main", "broke 2 tests", "Change 3 " + MARKUP, "Tests with no culprit", "already broken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sh ignored.sh", "./ignored.sh"})
    void aScriptThatOldCommitsLackStopsTheSearchUntilItIsCarried(String command, Fleet fleet) throws IOException {
        history(12, n -> Map.of());
        op.write("ignored.sh", "#!/bin/sh\n[ $(cat n) -lt 7 ]\n");

        JsonNode without = bisect(fleet, "-B true -c '" + command + "'");
        assertThat(without.get("reason").asText()).isEqualTo("end-untestable");
        assertThat(without.get("message").asText()).contains("--with FILE");
        assertThat(without.at("/totals/builds").asInt())
                .isEqualTo(without.at("/totals/commits").asInt());

        assertThat(bisect(fleet, "--with ignored.sh -c '" + command + "'")
                        .get("culprit")
                        .asText())
                .isEqualTo(commits.get(7));
        assertThat(op.git().text("status", "--porcelain")).isEmpty();
    }

    @Test
    void theFixOfOneFailureAmongOthersIsFoundOnCpus(Fleet fleet) throws IOException {
        history(12, n -> Map.of("says", n >= 9 ? "" : n == 4 || n == 5 ? "out of memory\n" : "PCC too low\n"));

        JsonNode report = bisect(
                fleet,
                "--find fix --bad-if 'PCC too' --boards none -c 'cat says; [ -z \"$TT_VISIBLE_DEVICES\" -a ! -s says ]'");

        assertThat(report.get("culprit").asText()).isEqualTo(commits.get(9));
        assertThat(op.git()
                        .text(
                                "bisect",
                                "replay",
                                folder.resolve("bisect/git_bisect.log").toString()))
                .contains(commits.get(9) + " is the first fixed commit");
        assertThat(bisect(fleet, "-b " + commits.get(4) + " --bad-if 'out of memory' -c 'cat says; false'")
                        .get("probes")
                        .valueStream()
                        .filter(it -> it.get("commit").asText().equals(commits.get(0))))
                .isNotEmpty()
                .allMatch(it -> it.get("verdict").asText().equals("untestable"));
    }

    @Test
    void onlyACommitNextToTheCulpritIsBuiltAndTheRestDownloaded(Fleet fleet) throws IOException {
        history(16, n -> Map.of());
        op.write("repro.sh", "[ $(cat build/n) -lt 9 ]\n").write("artefact", Files.readString(SCRIPT));
        try (var github = new MockGitHub()) {
            for (int n = 0; n < 16; n++) {
                github.run(
                        commits.get(n),
                        "push",
                        "success",
                        "n",
                        Map.of("wheel-release", n == 4 || n == 9 ? "" : n + "\n", "wheel-release-debug", "0\n"));
                github.run(commits.get(n), "pull_request", "success", "n", Map.of("wheel-release", "0\n"));
            }
            String script =
                    github.variables().entrySet().stream().map(Object::toString).collect(Collectors.joining(" "))
                            + " bash artefact";

            JsonNode report = bisect(
                    fleet,
                    "--with repro.sh --with artefact -c 'sh repro.sh' -B 'mkdir -p build; cp n build; cat n >>"
                            + folder.resolve("built") + "' --fetch '" + script
                            + " fetch lab/op wheel-release build' --available '" + script
                            + " available lab/op wheel-release'");

            assertThat(report.get("culprit").asText()).isEqualTo(commits.get(9));
            assertThat(Files.readAllLines(folder.resolve("built"))).containsOnly("9");
            assertThat(bash(fleet, github.variables())
                            .out("TTFLEET_COMMIT=" + commits.get(1) + " " + SCRIPT
                                    + " fetch lab/op 'wheel.*' 2>&1 || echo refused"))
                    .contains("matches several artefacts", "refused");
        }
    }

    @Test
    void aJobThatNamesAnImageDoesNotRunOutsideIt(Fleet fleet) throws IOException {
        history(2, n -> Map.of());

        assertThat(bisect(fleet, "--image registry.example/ci:1 -c true")
                        .get("message")
                        .asText())
                .contains("names the image registry.example/ci:1, but this agent has no wrapper");
    }
}
