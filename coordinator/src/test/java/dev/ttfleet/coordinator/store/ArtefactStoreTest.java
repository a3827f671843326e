package dev.ttfleet.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtefactStoreTest {
    @TempDir
    Path logs;

    @TempDir
    Path drafts;

    private Path of(String text) throws IOException {
        return Files.writeString(Drafts.newFile(drafts), text);
    }

    @Test
    void whatWouldLeaveTheDatabaseNoRoomIsRefused() {
        assertThatThrownBy(
                        () -> new ArtefactStore(logs, 10).newDraft(logs.toFile().getUsableSpace()))
                .isInstanceOf(DiskReserve.FullException.class);
    }

    @Test
    void aFileSentTwiceCountsOnceAndTheJobsLimitHolds() throws IOException {
        var artefactStore = new ArtefactStore(logs, 10);
        artefactStore.put("1-a", 2, "out/k.cpp", of("123456"));
        artefactStore.put("1-a", 2, "out/k.cpp", of("123456"));
        assertThatThrownBy(() -> artefactStore.put("1-a", 3, "more", of("12345")))
                .hasMessageContaining("limited to");
        assertThat(artefactStore.sizes("1-a", 2)).isEqualTo(Map.of("out/k.cpp", 6L));
        assertThat(Folders.size(logs)).isEqualTo(6);

        new LogEviction(logs, 0).apply(Set.of(), Instant.now());
        assertThat(artefactStore.find("1-a", 2, "out/k.cpp")).isEmpty();
    }

    @Test
    void noPathLeavesItsAttemptsFolder() throws IOException {
        var artefactStore = new ArtefactStore(logs, 10);
        artefactStore.put("1-a", 2, "k", of("1"));
        for (String path :
                List.of("../2/k", logs.resolve("jobs/1-a/artefacts/2/k").toString(), "", "a\nb")) {
            assertThatThrownBy(() -> artefactStore.put("1-a", 2, path, of("2"))).isInstanceOf(BadInputException.class);
            assertThat(artefactStore.find("1-a", 2, path)).isEmpty();
        }
    }
}
