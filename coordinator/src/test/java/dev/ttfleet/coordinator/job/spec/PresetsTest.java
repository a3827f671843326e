package dev.ttfleet.coordinator.job.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tt-xla preset's build in a folder that is reused, with stand-ins for pip and CMake. */
class PresetsTest {
    private static final String ACTIVATE = """
            pip() { echo "$*" >>calls; [ ! -e offline ]; }
            cmake() { :; }
            python3.11() { mkdir venv/bin; touch venv/bin/activate venv/bin/$FUNCNAME; echo new >>calls; }
            python3.12() { mkdir venv/bin; touch venv/bin/activate venv/bin/$FUNCNAME; echo new >>calls; }
            if [ ! -d venv/bin ]; then
              %s -m venv venv
            fi
            """;
    private static final List<String> INSTALL = List.of(
            "install --force-reinstall xla.whl",
            "install -r python_package/requirements.txt",
            "install -r venv/requirements-dev.txt");

    private Path tree;

    @BeforeEach
    void checkOut(@TempDir Path folder) throws IOException {
        tree = folder;
        write("venv/activate", ACTIVATE.formatted("python3.11"));
        write("venv/requirements-dev.txt", "pytest\n");
        write("python_package/requirements.txt", "jax==1\ntorch-xla@xla.whl\n");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(tree.resolve(name).getParent());
        Files.writeString(tree.resolve(name), text);
    }

    private List<String> build(int exitCode) throws Exception {
        write("calls", "");
        String command = Presets.apply(
                        Yaml.read("preset: tt-xla".getBytes(StandardCharsets.UTF_8), "job.yaml"), "bisect")
                .section("build")
                .required("command")
                .text();
        assertThat(new ProcessBuilder("bash", "-c", command)
                        .directory(tree.toFile())
                        .start()
                        .waitFor())
                .isEqualTo(exitCode);
        return Files.readAllLines(tree.resolve("calls"));
    }

    @Test
    void eachCommitGetsItsOwnRequirementsAndPython() throws Exception {
        assertThat(build(0)).startsWith("new").containsSequence(INSTALL);
        assertThat(build(0)).isEmpty();

        write("python_package/requirements.txt", "jax==2\ntorch-xla@xla.whl\n");
        assertThat(build(0)).isEqualTo(INSTALL);

        write("venv/activate", ACTIVATE.formatted("python3.12"));
        assertThat(build(0)).startsWith("new").containsSequence(INSTALL);
    }

    @Test
    void virtualenvThatWasLeftUnfinishedIsFinished() throws Exception {
        write("venv/bin/python3.11", "");
        write("offline", "");
        assertThat(build(1)).startsWith("new");

        Files.delete(tree.resolve("offline"));
        assertThat(build(0)).isEqualTo(INSTALL);
    }

    @Test
    void virtualenvIsPointedAtTheFolderThatATestRunsIn() throws Exception {
        write("venv/bin/activate", "VIRTUAL_ENV='/where/it/was/built/venv'\n");
        write("venv/activate", "source venv/bin/activate\n");
        String setup = Presets.apply(Yaml.read("preset: tt-xla".getBytes(StandardCharsets.UTF_8), "job.yaml"), "bisect")
                .required("setup")
                .text();
        assertThat(new ProcessBuilder("bash", "-c", setup + "\n[ \"$VIRTUAL_ENV\" = \"$PWD/venv\" ]")
                        .directory(tree.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
