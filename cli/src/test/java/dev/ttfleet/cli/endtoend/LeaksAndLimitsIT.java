package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One agent with no card, which gets its token as the service does, and has secrets to pass on. */
class LeaksAndLimitsIT {
    private static final String SECRET = "hf_MadeUpValue0123456789MadeUpValue";

    @TempDir
    static Path folder;

    private static Fleet fleet;
    private static Launched agent;
    private static Repository project;

    @BeforeAll
    static void start() throws IOException {
        fleet = new Fleet();
        fleet.start(Fleet.COORDINATOR);
        Fleet.eventually("the coordinator")
                .until(() -> fleet.process(Fleet.COORDINATOR).out().contains("is ready"));
        Path config = Files.writeString(
                folder.resolve("agent.yaml"),
                "{pass_env: [HF_TOKEN, MODELS], cpu_seats: 8, system_root: '%s'}".formatted(folder));
        agent = new Launched(
                folder,
                folder,
                fleet.data(Fleet.COORDINATOR).resolve("agent.token"),
                "agent",
                Map.of("HF_TOKEN", SECRET, "MODELS", "/mnt/models"),
                "agent",
                "--data",
                folder.resolve("data"),
                "--server",
                fleet.url(),
                "--token-file",
                "-",
                "--config",
                config);
        project = Repository.create(folder.resolve("project")).write("test_a.py", """
import os, pytest

@pytest.mark.parametrize("token", [os.environ["HF_TOKEN"]])
def test_a(token):
    print(os.environ["MODELS"])
    assert token == "other"
""");
        project.commit("Add a test");
    }

    @AfterAll
    static void stop() throws IOException {
        agent.close();
        fleet.close();
    }

    private static String submit(String command, String matrix) throws IOException {
        return fleet.submit(new JobText()
                .with("kind", "matrix")
                .with("boards", "none")
                .with("source", "{repo: '%s'}".formatted(project.folder()))
                .with("test", "{command: %s}".formatted(Json.text(command)))
                .with("matrix", matrix));
    }

    @Test
    void aPassedSecretShowsNowhereAndAPathStaysReadable() throws IOException {
        Prerequisite.require("pytest", "python3 -m pytest --version");
        String job = submit("python3 -m pytest --junitxml j.xml test_a.py", "{junit: [j.xml], artefacts: [j.xml]}");
        fleet.report(job);
        var shown = new StringBuilder(fleet.ttfleet("logs", job).exited(0).out());
        for (String format : List.of("json", "md", "csv", "junit", "html")) {
            shown.append(new String(fleet.api().wholeReport(job, format), StandardCharsets.UTF_8));
        }
        try (InputStream artefact =
                fleet.api().artefact(job, fleet.api().artefacts(job).get(0))) {
            shown.append(new String(artefact.readAllBytes(), StandardCharsets.UTF_8));
        }
        assertThat(shown)
                .contains("/mnt/models", "[redacted]", "*".repeat(SECRET.length()))
                .doesNotContain("MadeUp");
    }

    @Test
    void noOpenFileOfTheAgentLeadsToItsToken() throws IOException {
        String job = submit(
                "! ls -l /proc/%d/fd | grep agent.token"
                        .formatted(agent.handle().pid()),
                "{}");
        assertThat(fleet.report(job).path("outcome").asText()).isEqualTo("clean");
    }

    @Test
    void largeOutputsAndJunitFilesFitTheAgentsMemory() throws IOException {
        String job = submit("""
yes "$PWD" | head -n 200000 > out
[ $N = 1 ] && size=100M || size=1
{ printf '<testsuite><testcase name="a"><system-out><![CDATA['; yes | head -c $size; printf ']]></system-out></testcase>'
  printf '<testcase name="b"><skipped message="'; yes | head -c $size; printf '"/></testcase></testsuite>'; } > j.xml
""", "{axes: {N: [1, 2, 3, 4, 5, 6, 7, 8]}, outputs: [out], junit: [j.xml]}");
        assertThat(fleet.report(job).path("outcome").asText()).isEqualTo("clean");
    }
}
