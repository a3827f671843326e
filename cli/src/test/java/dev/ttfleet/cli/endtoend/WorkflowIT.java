package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.lab.MatmulStory;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The scripts of the example GitHub Actions workflow, with the variables that a runner would set. */
@ExtendWith(SharedFleet.class)
class WorkflowIT {
    private static final Path WORKFLOW = Path.of("../examples/github-actions/bisect.yml");

    @TempDir
    Path folder;

    @Test
    void itFindsTheCulpritAndItsInputsStayText(Fleet fleet) throws IOException {
        Repository op = MatmulStory.repository(folder.resolve("op"));
        var variables = new HashMap<>(fleet.variables());
        variables.putAll(Map.of(
                "PATH", Path.of("..").toRealPath() + ":" + System.getenv("PATH"),
                "TTFLEET_LIB", System.getenv("TTFLEET_LIB"),
                "RUNNER_TEMP", folder.toString(),
                "GITHUB_STEP_SUMMARY", folder.resolve("summary.md").toString()));
        Map<String, String> inputs = Map.of(
                "good", "main~13",
                "bad", "main~10",
                "command", "test -n \"$(echo $TTFLEET_BOARD)\" && tests/test_matmul.sh # it's $(touch here)",
                "build", "./build.sh",
                "threshold", "",
                "flaky", "false");
        Value steps = Yaml.read(Files.readAllBytes(WORKFLOW), "bisect.yml")
                .section("jobs")
                .section("bisect")
                .required("steps");

        for (Value step : steps.list()) {
            String script = step.optional("run").map(Value::text).orElse("");
            assertThat(script).doesNotContain("${{");
            step.section("env")
                    .entries()
                    .forEach((name, value) -> inputs.forEach((input, text) -> {
                        if (value.text().equals("${{ inputs." + input + " }}")) {
                            variables.put(name, text);
                        }
                    }));
            new Bash(folder, variables).out("cd op\n" + script);
        }

        JsonNode report = fleet.ttfleet("report", "last", "--json").exited(0).json();
        assertThat(report.path("culprit").asText()).isEqualTo(op.git().text("rev-parse", "main~11"));
        assertThat(Files.readString(folder.resolve("summary.md"))).contains("Accumulate matmul partials in bfloat16");
        assertThat(op.folder().resolve("here")).doesNotExist();
    }
}
