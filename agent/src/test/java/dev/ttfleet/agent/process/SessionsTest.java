package dev.ttfleet.agent.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
    private static final Map<String, String> USUAL = Map.of("PATH", System.getenv("PATH"));

    @TempDir
    Path folder;

    private record Ran(Process process, int code, String output) {}

    private Process start(Path in, Map<String, String> environment, String... command) throws IOException {
        return Sessions.start(List.of(command), in, environment);
    }

    private Ran run(Map<String, String> environment, String... command) throws IOException, InterruptedException {
        Process process = start(folder, environment, command);
        try (InputStream output = process.getInputStream()) {
            String text = new String(output.readAllBytes(), StandardCharsets.UTF_8);
            return new Ran(process, process.waitFor(), text);
        }
    }

    private Ran bash(String script) throws IOException, InterruptedException {
        return run(USUAL, "bash", "-c", script);
    }

    private void program(String name, String text, String mode) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString(mode));
    }

    @Test
    void leadsItsOwnSessionAndGroupInItsFolder() throws Exception {
        Ran ran = bash("read -ra stat </proc/$$/stat; echo $$ ${stat[4]} ${stat[5]}; pwd -P");
        long pid = ran.process().pid();
        assertThat(ran.output().lines())
                .containsExactly(
                        pid + " " + pid + " " + pid, folder.toRealPath().toString());
    }

    @Test
    void hasNoInputAndNoneOfTheAgentsFiles() throws Exception {
        assertThat(bash("cat; ls /proc/$$/fd; echo error >&2").output().lines())
                .containsExactly("0", "1", "2", "error");
    }

    @Test
    void blocksNoSignal() throws Exception {
        assumeTrue(run(USUAL, "env", "--default-signal=QUIT", "true").code() == 0, "env is older than coreutils 8.31");
        assertThat(run(USUAL, "grep", "SigBlk", "/proc/self/status").output()).matches("SigBlk:\\s0+\n");
    }

    @Test
    void getsExactlyItsVariablesAndWords() throws Exception {
        assertThat(run(Map.of("odd.name", "a=b\n$c", "EMPTY", ""), "/usr/bin/env", "-0")
                        .output()
                        .split("\0", 0))
                .containsExactlyInAnyOrder("odd.name=a=b\n$c", "EMPTY=");
        assertThat(run(USUAL, "printf", "<%s>", "", "a b", "*").output()).isEqualTo("<><a b><*>");
    }

    @Test
    void givesTheExitCodeAsAShellWould() throws Exception {
        assertThat(bash("exit 0").code()).isZero();
        assertThat(bash("exit 200").code()).isEqualTo(200);
        assertThat(bash("kill -KILL $$").code()).isEqualTo(137);
    }

    @Test
    void searchesTheCommandsOwnPathInOrder() throws Exception {
        program("plain/tool", "#!/bin/sh\necho plain", "rw-------");
        program("near/tool", "#!/bin/sh\necho near", "rwx------");
        program("far/tool", "#!/bin/sh\necho far", "rwx------");
        Files.createDirectories(folder.resolve("folder/tool"));
        assertThat(run(Map.of("PATH", "%1$s/plain:%1$s/far:%1$s/near".formatted(folder)), "tool")
                        .output())
                .isEqualTo("far\n");
        assertThat(run(Map.of("PATH", "%1$s/folder:%1$s/far".formatted(folder)), "tool")
                        .output())
                .isEqualTo("far\n");
        assertThat(run(Map.of("PATH", "near:" + folder + "/far"), "tool").output())
                .isEqualTo("near\n");
        assertThat(run(USUAL, "near/tool").output()).isEqualTo("near\n");
    }

    @Test
    void runsAScriptThatNamesNoInterpreter() throws Exception {
        program("bare", "echo ran", "rwx------");
        assertThat(run(USUAL, "./bare").output()).isEqualTo("ran\n");
    }

    @Test
    void saysWhyAProgramCannotStart() throws Exception {
        program("plain", "", "rw-------");
        Ran missing = run(USUAL, "no-such-program");
        assertThat(missing.code()).isEqualTo(127);
        assertThat(missing.output()).contains("no-such-program");
        assertThat(run(USUAL, "./plain").code()).isEqualTo(126);
        assertThatThrownBy(() -> start(folder.resolve("gone"), USUAL, "true"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("gone");
        assertThatThrownBy(() -> run(USUAL, "echo", "a\0b"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("null character");
    }

    @Test
    void isAliveUntilItIsEnded() throws Exception {
        Process process = start(folder, USUAL, "bash", "-c", "echo; exec sleep 100");
        try (InputStream output = process.getInputStream()) {
            assertThat(output.read()).isEqualTo('\n');
            assertThat(process.waitFor(1, TimeUnit.MILLISECONDS)).isFalse();
            process.destroy();
            assertThat(process.waitFor()).isEqualTo(143);
            assertThat(process.descendants()).isEmpty();
        }
    }
}
