package dev.ttfleet.common.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
    @Test
    void onlyAFolderThatItsProcessLeftIsDeleted(@TempDir Path parent) throws IOException {
        Path left = Files.createDirectory(parent.resolve("work-1"));
        Files.writeString(left.resolve("scratch.lock"), "");
        Files.writeString(left.resolve("archive"), "half");
        Path users = Files.createDirectory(parent.resolve("work-2"));
        try (Scratch first = Scratch.open(parent, "work-");
                Scratch second = Scratch.open(parent, "work-")) {
            assertThat(Folders.children(parent.toRealPath()))
                    .containsExactlyInAnyOrder(users.toRealPath(), first.path(), second.path());
        }
        assertThat(Folders.children(parent)).containsExactly(users);
    }
}
