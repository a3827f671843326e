package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.MatmulStory;
import dev.ttfleet.cli.lab.Repository;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class BisectIT {
    @TempDir
    Path folder;

    private static JobText matmul(Repository repository) {
        return new JobText()
                .with("kind", "bisect")
                .with("source", "{repo: '%s'}".formatted(repository.folder()))
                .with("build", "{command: ./build.sh}")
                .with("test", "{command: tests/test_matmul.sh}")
                .with("bisect", "{good: v1.0, bad: main}");
    }

    /** The op's build leaves an absolute symlink to its own output, which a moved or reused folder would get wrong. */
    @Test
    void overlappingProbesEachSeeTheirOwnBuild(Fleet fleet) throws IOException {
        Repository op = MatmulStory.repository(folder.resolve("op"));
        Path events = folder.resolve("events");
        Path test = Files.writeString(folder.resolve("test.sh"), """
                echo "test $TTFLEET_HOST" >>'%1$s'
                # The first two tests stay open until a third commit has been built and started, beside one of them.
                until [ "$(wc -l <'%1$s')" -ge 3 ]; do sleep 0.05; done
                cmp build/libttnn.so matmul.cpp || echo "another commit's build" >>'%1$s'
                exec tests/test_matmul.sh
                """.formatted(events));

        JsonNode report =
                fleet.report(fleet.submit(matmul(op).with("test", "{command: \"bash '%s'\"}".formatted(test))));

        assertThat(report.path("culprit").asText()).isEqualTo(op.git().text("rev-parse", "main~11"));
        assertThat(Files.readAllLines(events)).containsOnly("test alpha", "test beta");
        assertThat(report.path("simulated").asBoolean()).isTrue();
        assertThat(report.at("/totals/build_seconds").asDouble()).isPositive();

        Path log = Files.writeString(
                folder.resolve("bisect.log"),
                fleet.ttfleet("report", "--format", "log").exited(0).out());
        assertThat(op.git().text("bisect", "replay", log.toString()))
                .contains(report.path("culprit").asText() + " is the first bad commit");
    }

    @Test
    void fetchedArtefactStandsInForABuild(Fleet fleet) throws IOException {
        Repository op = MatmulStory.repository(folder.resolve("op"));
        // Only commits that do not build have an artefact. Both ends are such commits; the culprit is not.
        JobText job = matmul(op)
                .with(
                        "build",
                        "{command: ./build.sh, fetch: \"grep -q '#error' matmul.cpp && rm -f build"
                                + " && mkdir -p build_Release && cp matmul.cpp build_Release/libttnn.so && ln -s build_Release build\"}")
                .with("bisect", "{good: main~20, bad: main~8}");

        JsonNode report = fleet.report(fleet.submit(job));

        assertThat(report.path("culprit").asText()).isEqualTo(op.git().text("rev-parse", "main~11"));
        assertThat(report.path("probes").findValuesAsText("verdict")).containsOnly("good", "bad");
        assertThat(report.path("probes").findValuesAsText("commit"))
                .contains(op.git().text("rev-parse", "main~20"), op.git().text("rev-parse", "main~8"));
    }

    @Test
    void commandTakesTheScriptsFlagsInsideACheckoutAndLeavesItAlone(Fleet fleet) throws IOException {
        var op = Repository.create(folder.resolve("model"));
        var commits = new ArrayList<String>();
        for (int n = 0; n < 7; n++) {
            // The scripts read two matches as a regression, so the first line is a decoy.
            op.write(
                    "benchmark/run.sh",
                    "#!/bin/sh\necho 'Sample per second: 1'\necho 'Sample per second:  %s'\n"
                            .formatted(n < 4 ? "542.10" : "425.99"));
            commits.add(op.commit("Change " + n));
            op.git().run("checkout", "--quiet", "--detach");
        }
        op.write("benchmark/run.sh", "an edit in progress");
        Path logs = folder.resolve("logs");

        try (var bisect = new Launched(
                op.folder().resolve("benchmark"),
                "../../bisect",
                fleet.variables(),
                "bisect",
                "-g",
                "HEAD~6",
                "-c",
                "benchmark/run.sh",
                "-t",
                "540",
                "-l",
                logs)) {
            Ran ran = bisect.awaitExit().exited(0);
            assertThat(ran.out())
                    .contains("The first bad commit is " + commits.get(4).substring(0, 10), "within the noise");
            assertThat(ran.err()).contains("uncommitted");
        }
        assertThat(logs.resolve("bisect_report.md"))
                .content(StandardCharsets.UTF_8)
                .contains("542.1", "425.99", "simulated");
        assertThat(logs.resolve("logs.txt")).content(StandardCharsets.UTF_8).contains("Z Sample per second:  425.99");
        assertThat(op.git().text("status", "--porcelain", "--ignored")).isEqualTo(" M benchmark/run.sh");
        assertThat(op.git().text("rev-parse", "HEAD")).isEqualTo(commits.get(6));

        try (var reversed = new Launched(
                op.folder(), "../reversed", fleet.variables(), "bisect", "-g", "HEAD", "-b", "HEAD~6", "-c", "true")) {
            assertThat(reversed.awaitExit().exited(2).err()).contains("ttfleet: bisect.good", "the ends are reversed");
        }
    }
}
