package dev.ttfleet.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.text.ShellWord;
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

    private static RunFlags flags(String... flags) {
        return CommandLine.populateCommand(new RunFlags(), flags);
    }

    private JsonNode job(String... flags) {
        return flags(flags)
                .matrix(
                        new WorkingFolder(root, "test/[x]", false, "", false),
                        List.of("A=1", "it's", "-k"),
                        List.of("*.cpp"));
    }

    @Test
    void aCheckoutThatIsUsedAsBuiltIsNotBuiltAgain(@TempDir Path elsewhere) throws IOException {
        Files.writeString(
                root.resolve(".ttfleet.yaml"),
                "{build: {command: make}, matrix: {artefacts: log}, sweep: {stop: first-finding}}");
        var place = new WorkingFolder(root, "a/b", true, "third_party/tt-metal", true);
        Path link = Files.createSymbolicLink(elsewhere.resolve("link"), root);

        JsonNode job = flags().sweep(
                        place,
                        List.of(
                                "pytest",
                                root + "/tests/t.py",
                                "--rootdir=" + root,
                                link + "/new/j.xml",
                                root + "-other/t.py"));

        assertThat(job.fieldNames()).toIterable().doesNotContain("build", "matrix");
        assertThat(job.at("/source/path").asText()).isEqualTo(root.toString());
        assertThat(job.at("/source/metal_root").asText()).isEqualTo("third_party/tt-metal");
        assertThat(job.at("/sweep/stop").asText()).isEqualTo("first-finding");
        assertThat(job.at("/test/command").asText())
                .isEqualTo("pytest ../../tests/t.py " + ShellWord.of("--rootdir=../../") + " ../../new/j.xml " + root
                        + "-other/t.py");
        assertThat(job.at("/test/dispatch").asText()).isEqualTo("slow");
        assertThatThrownBy(() -> flags("-B", "make").sweep(place, List.of("pytest")))
                .hasMessageContaining("as it is built");
    }

    @Test
    void flagsWinOverTheProjectFileAndAddToItsLists() throws IOException {
        Files.writeString(root.resolve(".ttfleet.yaml"), """
                Build: {Command: make, timeout: 2h}
                test: {timeout: 5m, env: {A: 010, B: file}}
                boards: {arch: wormhole, labels: {rack: a1}}
                matrix: {artefacts: log.txt}
                """);
        JsonNode job = job("-B", "ninja", "-e", "B=x=y", "--boards", "none");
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
