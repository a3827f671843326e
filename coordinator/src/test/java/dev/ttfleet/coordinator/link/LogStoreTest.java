package dev.ttfleet.coordinator.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.link.LogBatch;
import dev.ttfleet.coordinator.store.DiskReserve;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogStoreTest {
    private static final String LOG = "jobs/j/1.log";

    @TempDir
    Path folder;

    private LogBatch.Stored store(Long base, long offset, String text) throws IOException {
        var batch = new LogBatch(List.of(new LogBatch.Piece(LOG, base, offset, StandardCharsets.UTF_8.encode(text))));
        return new LogStore(folder, DiskReserve.USUAL)
                .store(Json.read(Json.bytes(batch), LogBatch.class))
                .stored()
                .get(0);
    }

    @Test
    void repeatedAndOverlappingPiecesAreStoredOnce() throws IOException {
        store(null, 0, "a\n");
        store(null, 0, "a\nb\n");
        store(0L, 2, "b\nc\n");
        assertThat(store(0L, 2, "b\n")).isEqualTo(new LogBatch.Stored(0L, 6));
        assertThat(folder.resolve(LOG)).hasContent("a\nb\nc\n");
    }

    @Test
    void aLogThatIsOpenedAgainGoesOnAtItsEnd() throws IOException {
        store(null, 0, "first\n");
        assertThat(store(null, 0, "fir\n")).isEqualTo(new LogBatch.Stored(6L, 4));
        assertThat(store(null, 0, "fir\nlast\n")).isEqualTo(new LogBatch.Stored(6L, 9));
        assertThat(folder.resolve(LOG)).hasContent("first\nfir\nlast\n");
    }

    @Test
    void aLogThatLostItsEndIsBegunAgain() throws IOException {
        store(null, 0, "whole line\n");
        Files.writeString(folder.resolve(LOG), "whole");
        assertThat(store(0L, 11, "more\n")).isEqualTo(new LogBatch.Stored(null, 0));
        store(null, 0, "whole line\nmore\n");
        assertThat(folder.resolve(LOG)).hasContent("whole line\nmore\n");
    }

    @Test
    void writesNothingOutsideItsFolder() {
        var piece = new LogBatch.Piece("jobs/../../x.log", null, 0, ByteBuffer.allocate(1));
        assertThatThrownBy(() ->
                        new LogStore(folder.resolve("logs"), DiskReserve.USUAL).store(new LogBatch(List.of(piece))))
                .hasMessageContaining("not the name of a log");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void leavesTheLastOfTheDiskToTheDatabase() {
        var piece = new LogBatch.Piece(LOG, null, 0, ByteBuffer.allocate(1));

        assertThatThrownBy(
                        () -> new LogStore(folder, new DiskReserve(Long.MAX_VALUE)).store(new LogBatch(List.of(piece))))
                .hasMessageContaining("nearly full");
        assertThat(folder).isEmptyDirectory();
    }
}
