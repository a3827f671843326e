package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.command.Ran;
import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class RunIT {
    @TempDir
    Path folder;

    private Launched run(Fleet fleet, Path where, Object... arguments) throws IOException {
        return new Launched(
                where, folder.resolve(UUID.randomUUID().toString()).toString(), fleet.variables(), arguments);
    }

    private static Map<Path, String> contents(Path top) throws IOException {
        var contents = new HashMap<Path, String>();
        try (Stream<Path> files = Files.walk(top)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(file, DigestUtils.sha256Hex(Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    /** Sends a checkout with a job that must pass, and returns what the command said on the way. */
    private String passes(Fleet fleet, Path checkout, String command) throws IOException {
        JobText job = new JobText()
                .with("kind", "matrix")
                .with("source", "{repo: '%s'}".formatted(checkout))
                .with("test", "{command: %s}".formatted(Json.text(command)))
                .with("boards", "none");
        return fleet.ttfleet("submit", job.saveIn(folder), "--send", "--wait")
                .exited(0)
                .err();
    }

    @Test
    void runsTheCheckoutAsItStandsAndLeavesItAlone(Fleet fleet) throws IOException {
        var op = Repository.create(folder.resolve("op"));
        var module = Repository.create(op.folder().resolve("llk"));
        module.write("pack.h", "old\n").commit("Add a header");
        op.write(".gitignore", "secret\nbuilt.txt\n")
                .write("gone", "")
                .write("test/edited", "old\n")
                .write(".gitmodules", "[submodule \"llk\"]\npath = llk\nurl = ../nowhere\n")
                .commit("Begin");
        op.git().run("update-index", "--assume-unchanged", "test/edited");
        Files.delete(op.folder().resolve("gone"));
        module.write("pack.h", "module\n");
        Repository.create(op.folder().resolve("clone"));
        op.write("test/edited", "edited\n")
                .write("secret", "")
                .write(".ttfleet.yaml", "build: {command: echo built >built.txt}\ntest: {env: {MODE: file}}\n")
                .write("test/new.sh", """
                #!/bin/sh
                printf '<%s>' "$@" "$MODE" && echo && cat edited ../llk/pack.h ../built.txt && ls ..
                echo "$TT_VISIBLE_DEVICES" | tr , '\\n' | wc -l
                head -c 3000000 /dev/zero >dump.bin
                exit 7
                """);
        Map<Path, String> before = contents(op.folder());

        try (var run = run(
                fleet,
                op.folder().resolve("test"),
                "run",
                "--boards",
                "2",
                "-a",
                "*.bin",
                "--out",
                folder.resolve("out"),
                "--",
                "./new.sh",
                "a b",
                "$(id)'",
                "",
                "-n",
                "--")) {
            Ran ran = run.awaitExit().exited(1);
            assertThat(ran.out().lines())
                    .containsExactly(
                            "<a b><$(id)'><><-n><--><file>",
                            "edited",
                            "module",
                            "built",
                            "built.txt",
                            "llk",
                            "test",
                            "2");
            assertThat(ran.err()).contains("clone is left out", "exit code 7");
        }
        assertThat(folder.resolve("out/artefacts/test/dump.bin")).hasSize(3_000_000);
        assertThat(fleet.ttfleet("artefacts").exited(0).out()).contains("test/dump.bin");
        assertThat(contents(op.folder())).isEqualTo(before);

        assertThat(passes(fleet, op.folder(), "test -e test/new.sh")).doesNotContain("Sending");
        op.write("more", "work");
        assertThat(passes(fleet, op.folder(), "test -e more"))
                .containsOnlyOnce("Sending")
                .contains("3 objects");
    }

    @Test
    void outputComesWhileItRunsAndASignalCancels(Fleet fleet) throws IOException {
        var empty = Repository.create(folder.resolve("empty")).write("words", "so far\n");
        try (var run = run(fleet, empty.folder(), "run", "--boards", "none", "sh", "-c", "cat words; sleep 60")) {
            Fleet.eventually("the first output")
                    .until(() -> !run.alive() || run.out().contains("so far"));
            run.sigterm();
            run.awaitExit().exited(130);
        }
        assertThat(fleet.api().job("last").state()).isEqualTo("cancelled");
    }

    @Test
    void aBuildThatFailsIsShownAndExitsWithThree(Fleet fleet) throws IOException {
        var op = Repository.create(folder.resolve("op"))
                .write("build.sh", "#!/bin/sh\necho half way; echo 'error: no such op'; exit 1\n");
        try (var run = run(fleet, op.folder(), "run", "-B", "./build.sh", "--", "true")) {
            Ran ran = run.awaitExit().exited(3);
            assertThat(ran.out()).isEmpty();
            assertThat(ran.err()).contains("half way", "the build exited with 1: error: no such op");
        }
    }

    @Test
    void aShallowCloneIsSentAndAFullOneLaterFillsInTheHistory(Fleet fleet) throws IOException {
        var op = Repository.create(folder.resolve("op"));
        var commits = new ArrayList<String>();
        for (int n = 0; n < 4; n++) {
            commits.add(op.write("compile.sh", "#!/bin/sh\necho %d %s >kernel.cpp\n".formatted(n, n < 2 ? "" : "$$"))
                    .commit("Change " + n));
        }
        var shallow = new Repository(folder.resolve("shallow"));
        op.git()
                .run(
                        "clone",
                        "--quiet",
                        "--depth=1",
                        "file://" + op.folder(),
                        shallow.folder().toString());
        String unreachable = folder.resolve("moved-away").toString();
        shallow.git().run("remote", "set-url", "origin", unreachable);
        op.git().run("remote", "add", "origin", unreachable);

        assertThat(passes(fleet, shallow.write("new", "").folder(), "test -e new"))
                .contains("Sending");

        try (var bisect = run(
                fleet,
                op.write("notes", "").folder(),
                "bisect",
                "--send",
                "-g",
                "HEAD~3",
                "-c",
                "./compile.sh",
                "--outputs",
                "kernel.cpp")) {
            assertThat(bisect.awaitExit().exited(0).out())
                    .contains("The first bad commit is " + commits.get(2).substring(0, 10));
        }
    }

    @Test
    void uncommittedWorkIsComparedWithTheBranchThatItIsOn(Fleet fleet) throws IOException {
        var op = Repository.create(folder.resolve("op"));
        op.write("index", "0").commit("Begin");
        op.write("index", "1");
        JobText job = new JobText()
                .with("kind", "matrix")
                .with("source", "{repo: op}")
                .with("test", "{command: grep 0 index}")
                .with("matrix", "{refs: [main, HEAD], compare: ref}");
        fleet.ttfleet("submit", job.saveIn(folder), "--send", "--wait").exited(1);
        assertThat(fleet.report("last").at("/differing_tests/0/fails_on").asText())
                .isEqualTo("HEAD");
    }

    @Test
    void anUploadThatIsNotWholeIsRefused(Fleet fleet) throws IOException {
        Path pack = Files.writeString(folder.resolve("cut.pack"), "PACK");
        assertThatThrownBy(() -> fleet.api()
                        .server()
                        .upload("/api/v1/uploads?repo=upload://0/cut&commits=" + "1".repeat(40), pack, JsonNode.class))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("damaged or not whole");
    }
}
