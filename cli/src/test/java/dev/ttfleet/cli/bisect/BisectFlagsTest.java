package dev.ttfleet.cli.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.send.WorkingCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class BisectFlagsTest {
    @TempDir
    Path folder;

    private Repository repository;
    private String first;
    private String second;

    @BeforeEach
    void commitTwice() throws IOException {
        repository = Repository.create(folder.resolve("op")).write("tests/a", "1");
        first = repository.commit("One");
        second = repository.commit("Two");
    }

    private JsonNode job(String... arguments) throws IOException {
        WorkingCopy checkout = WorkingCopy.around(repository.folder().resolve("tests"), "bisect");
        return CommandLine.populateCommand(new BisectFlags(), arguments).job(checkout, "origin", note -> {});
    }

    @Test
    void thresholdAloneUsesTheScriptsPatternAndTheBadEndIsHead() throws IOException {
        JsonNode job = job("-g", "HEAD~1", "-c", "python \"a b\": $X", "-t", "540", "--skip", "HEAD~1..main,HEAD");
        assertThat(job.at("/bisect/good").asText()).isEqualTo(first);
        assertThat(job.at("/bisect/bad").asText()).isEqualTo(second);
        assertThat(job.at("/bisect/metric/pattern").asText())
                .isEqualTo("(?:Sample|Avg\\. samples) per second:\\s*\\K[0-9.]+");
        assertThat(job.at("/bisect/skip")).extracting(JsonNode::asText).containsExactly(first + ".." + second, second);
        assertThat(job.at("/test/command").asText()).isEqualTo("python \"a b\": $X");
    }

    @Test
    void patternAloneIsCalibratedAndNeitherIsPlain() throws IOException {
        assertThat(job("-g", first, "-c", "x", "-p", "(\\d+) us")
                        .at("/bisect/metric")
                        .has("threshold"))
                .isFalse();
        assertThat(job("-g", first, "-c", "x").path("bisect").has("metric")).isFalse();
    }

    @Test
    void checkoutOfTtXlaGetsItsPresetAndARefOfADependencyStaysAsTyped() throws IOException {
        assertThatThrownBy(() -> job("-g", first, "-c", "x", "-f", "fb45bf24c")).hasMessageContaining("--preset");
        repository
                .write("third_party/CMakeLists.txt", "GIT_REPOSITORY https://github.com/tenstorrent/tt-mlir.git")
                .write("venv/activate", "")
                .commit("Three");
        JsonNode job = job("-g", first, "-c", "x", "-r", "a868fa2a9", "-f", "HEAD~1");
        assertThat(job.path("preset").asText()).isEqualTo("tt-xla");
        assertThat(job.at("/bisect/revert").asText()).isEqualTo("a868fa2a9");
        assertThat(job.at("/bisect/fix_ref").asText()).isEqualTo(second);
        assertThat(job("-g", first, "-c", "x", "--preset", "none").has("preset"))
                .isFalse();
    }

    @Test
    void slipsAreNamed() {
        assertThatThrownBy(() -> job("-g", "v9", "-c", "x")).hasMessageStartingWith("--good v9 names no single commit");
        for (String flag :
                List.of("--threshold", "--pattern", "--build", "--setup", "--timeout", "--revert", "--preset")) {
            assertThatThrownBy(() -> job("-g", first, "-c", "x", flag, "")).hasMessage(flag + " is empty");
        }
        assertThatThrownBy(() -> job("-g", first, "-c", "x", "--lower-is-better"))
                .hasMessageContaining("needs a metric");
        assertThatThrownBy(() -> WorkingCopy.around(folder, "bisect")).hasMessageContaining("inside a git checkout");
    }

    @Test
    void coordinatorElsewhereIsSentToOrigin() throws IOException {
        WorkingCopy checkout = WorkingCopy.around(repository.folder(), "bisect");
        assertThat(checkout.remote()).isEqualTo(checkout.root().toString());
        repository.git().run("remote", "add", "fork", "/srv/git/fork");
        assertThat(checkout.remote()).isEqualTo("/srv/git/fork");
        repository.git().run("remote", "add", "origin", "/srv/git/op");
        assertThat(checkout.remote()).isEqualTo("/srv/git/op");
    }

    @Test
    void exampleJobPassesADryRun() throws IOException {
        repository.git().run("tag", "v0.60.0", first);
        String example = Files.readString(Path.of("../examples/bisect.yaml"));
        Path file = Files.writeString(folder.resolve("job.yaml"), example.replace("/srv/git/tt-metal", "op"));
        assertThat(Ran.command(Map.of("HOME", folder.toString()), "submit", file, "--dry-run")
                        .exited(0)
                        .out())
                .contains("untilize-regression (bisect)", "Range: 1 commit");
    }
}
