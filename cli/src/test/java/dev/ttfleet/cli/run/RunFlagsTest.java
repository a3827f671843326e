package dev.ttfleet.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class RunFlagsTest {
    @TempDir
    Path root;

    private JsonNode job(String... flags) {
        return CommandLine.populateCommand(new RunFlags(), flags).job(root, "test/[x]", List.of("A=1", "it's", "-k"));
    }

    @Test
    void flagsWinOverTheProjectFileAndAddToItsLists() throws IOException {
        Files.writeString(root.resolve(".ttfleet.yaml"), """
                Build: {Command: make, timeout: 2h}
                test: {timeout: 5m, env: {A: 010, B: file}}
                boards: {arch: wormhole, labels: {rack: a1}}
                matrix: {artefacts: log.txt}
                """);
        JsonNode job = job("-B", "ninja", "-e", "B=x=y", "--boards", "none", "-a", "*.cpp");
        assertThat(job.path("build")).hasToString("{\"command\":\"ninja\",\"timeout\":\"2h\"}");
        assertThat(job.at("/test/env")).hasToString("{\"A\":\"010\",\"B\":\"x=y\",\"PYTHONUNBUFFERED\":\"1\"}");
        assertThat(job.path("boards")).hasToString("{\"labels\":{\"rack\":\"a1\"},\"count\":\"none\"}");
        assertThat(job.at("/matrix/artefacts")).hasToString("[\"log.txt\",\"test/[[]x]/*.cpp\"]");
        assertThat(job.at("/test/command").asText()).isEqualTo("'A=1' 'it'\\''s' -k");
    }

    @Test
    void aSlipIsNamed() throws IOException {
        assertThatThrownBy(() -> job("--build", "")).hasMessage("--build is empty");
        Files.writeString(root.resolve(".ttfleet.yaml"), "biuld: {command: make}");
        assertThatThrownBy(this::job).hasMessageContainingAll(".ttfleet.yaml:1", "did you mean build?");
    }
}
