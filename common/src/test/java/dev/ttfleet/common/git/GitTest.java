package dev.ttfleet.common.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
    @TempDir
    Path folder;

    @Test
    void largeInputAndOutputPassUnchanged() throws IOException {
        byte[] content = new byte[1 << 20];
        new Random(1).nextBytes(content);
        Git git = Git.in(folder);
        git.run("init", "--quiet");
        String id = git.withInput(content).text("hash-object", "-w", "--stdin");
        assertThat(git.bytes("cat-file", "blob", id)).isEqualTo(content);
    }

    @Test
    void failureHasGitsWordsButNoCredentials() {
        Git git = Git.in(folder).withEnv(Map.of("URL", "https://ada:secret@host/x"));
        assertThatThrownBy(() -> git.run("-c", "alias.leak=!echo no $URL >&2; false", "leak"))
                .isInstanceOf(GitException.class)
                .hasMessage("git leak failed: no https://host/x");
    }

    @Test
    void timeLimitEndsTheCommandAndItsChildren() throws IOException {
        Git git = Git.in(folder).withTimeout(Duration.ofSeconds(1));
        assertThatThrownBy(() -> git.run("-c", "alias.stall=!echo $$ > pid; exec sleep 60", "stall"))
                .hasMessage("git stall did not finish within 1 s");
        long child = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
        await().until(() ->
                ProcessHandle.of(child).flatMap(it -> it.info().command()).isEmpty());
    }

    @Test
    void extTransportRunsNothing() {
        assertThatThrownBy(() -> Git.in(folder).run("ls-remote", "ext::touch marker"))
                .hasMessageContaining("not allowed");
        assertThat(folder.resolve("marker")).doesNotExist();
    }
}
